package io.ashlar.schema.model;

import io.ashlar.schema.model.Model.CubeSpec;
import io.ashlar.schema.model.Model.DimensionSpec;
import io.ashlar.schema.model.Model.GroupSpec;
import io.ashlar.schema.model.Model.MeasureSpec;
import io.ashlar.schema.model.Node.Members;
import io.ashlar.schema.star.Cube;
import io.ashlar.schema.star.Dimension;
import java.util.List;
import java.util.stream.Stream;

/** Reads one cube of a model file. */
final class CubeReader {
    private static final int MOST_DIMENSIONS = 1000;
    private static final int MOST_MEASURES = 2000;

    private CubeReader() {}

    static CubeSpec read(Node node) {
        Members cube = node.object()
                .only(
                        "name",
                        "dimensions",
                        "measures",
                        "aggregationGroups",
                        "cuboids",
                        "workload",
                        "budget",
                        "rawRows",
                        "autoMerge",
                        "retention",
                        "notify",
                        "properties");
        Text name = cube.require("name").name();
        List<DimensionSpec> dimensions = cube.require("dimensions").list(CubeReader::dimension);
        List<MeasureSpec> measures = cube.list("measures", CubeReader::measure);
        if (dimensions.size() > MOST_DIMENSIONS || measures.size() > MOST_MEASURES) {
            throw node.at()
                    .error("A cube has at most %s dimensions and %s measures. Split it in two."
                            .formatted(MOST_DIMENSIONS, MOST_MEASURES));
        }
        Text.requireDistinct(
                Stream.concat(
                                dimensions.stream().flatMap(dimension -> Stream.ofNullable(dimension.name())),
                                measures.stream().flatMap(measure -> Stream.ofNullable(measure.name())))
                        .toList(),
                "name",
                "Rename one of the two.");
        return new CubeSpec(
                name,
                dimensions,
                measures,
                cube.list("aggregationGroups", CubeReader::group),
                cube.list("cuboids", Node::texts),
                cube.get("workload").map(Node::path).orElse(null),
                cube.get("budget").map(Quantities::budget).orElse(new Cube.Budget(0, 1)));
    }

    private static DimensionSpec dimension(Node node) {
        Members spec = node.objectOrText("column").only("column", "name", "expression", "derived", "encoding");
        boolean computed = spec.get("expression").isPresent();
        if (computed == spec.get("column").isPresent()) {
            throw node.at().error("A dimension has either a \"column\", or a \"name\" and an \"expression\".");
        }
        return new DimensionSpec(
                computed
                        ? spec.require("name").name()
                        : spec.get("name").map(Node::name).orElse(null),
                spec.require(computed ? "expression" : "column").text(),
                computed,
                spec.get("derived").map(Node::bool).orElse(false),
                spec.get("encoding").map(CubeReader::encoding).orElse(Dimension.Encoding.AUTO));
    }

    private static Dimension.Encoding encoding(Node node) {
        Text text = node.text();
        return Stream.of(Dimension.Encoding.values())
                .filter(encoding -> text.is(encoding.name()))
                .findFirst()
                .orElseThrow(
                        () -> node.at().error("'" + text + "' is not an encoding. Use dict, int or fixed_length."));
    }

    private static MeasureSpec measure(Node node) {
        Members spec = node.objectOrText("expression").only("name", "expression");
        return new MeasureSpec(
                spec.get("name").map(Node::name).orElse(null),
                spec.require("expression").text());
    }

    private static GroupSpec group(Node node) {
        Members spec = node.object().only("includes", "mandatory", "hierarchies", "joints", "maxDimensions");
        return new GroupSpec(
                spec.get("includes").map(Node::texts).orElse(null),
                spec.list("mandatory", Node::text),
                spec.list("hierarchies", Node::texts),
                spec.list("joints", Node::texts),
                spec.get("maxDimensions").map(Node::positiveInt).orElse(null));
    }
}
