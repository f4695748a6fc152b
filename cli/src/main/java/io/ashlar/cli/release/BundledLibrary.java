package io.ashlar.cli.release;

import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import javax.xml.parsers.DocumentBuilderFactory;
import javax.xml.parsers.ParserConfigurationException;
import javax.xml.xpath.XPath;
import javax.xml.xpath.XPathExpressionException;
import javax.xml.xpath.XPathFactory;
import javax.xml.xpath.XPathNodes;
import org.w3c.dom.Document;
import org.w3c.dom.Node;
import org.xml.sax.SAXException;

/** A jar of Maven's local repository, with the licences that its POM declares or inherits. */
record BundledLibrary(String group, String coordinates, List<String> licences) {
    private static final XPath XPATH = XPathFactory.newInstance().newXPath();

    static BundledLibrary of(Path jar, Path repository) throws IOException {
        Path path = repository.relativize(jar);
        int depth = path.getNameCount();
        String group = path.subpath(0, depth - 3).toString().replace('/', '.');
        String artifact = path.getName(depth - 3).toString();
        String version = path.getName(depth - 2).toString();
        return new BundledLibrary(
                group, String.join(":", group, artifact, version), declared(repository, group, artifact, version));
    }

    private static List<String> declared(Path repository, String group, String artifact, String version)
            throws IOException {
        Path file = repository.resolve(
                Path.of(group.replace('.', '/'), artifact, version, artifact + "-" + version + ".pom"));
        try {
            Document pom =
                    DocumentBuilderFactory.newInstance().newDocumentBuilder().parse(file.toFile());
            List<String> licences = new ArrayList<>();
            for (Node licence : XPATH.evaluateExpression("/project/licenses/license", pom, XPathNodes.class)) {
                licences.add(text(licence, "concat(name, ' ', url)"));
            }
            String parent = text(pom, "/project/parent/artifactId");
            return !licences.isEmpty() || parent.isEmpty()
                    ? licences
                    : declared(
                            repository,
                            text(pom, "/project/parent/groupId"),
                            parent,
                            text(pom, "/project/parent/version"));
        } catch (ParserConfigurationException | SAXException | XPathExpressionException e) {
            throw new IOException("Cannot read " + file, e);
        }
    }

    private static String text(Node node, String expression) throws XPathExpressionException {
        return XPATH.evaluate("normalize-space(" + expression + ")", node);
    }
}
