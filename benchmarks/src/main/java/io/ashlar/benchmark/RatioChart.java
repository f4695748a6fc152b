package io.ashlar.benchmark;

import com.google.common.xml.XmlEscapers;
import java.util.List;

/** Draws each ratio as a bar on a logarithmic axis, with a tick at its target. */
final class RatioChart {
    private static final int WIDTH = 1000;
    private static final int LABELS = 540;
    private static final int DECADE = 100;
    private static final int TOP = 56;
    private static final int LINE = 22;
    private static final double LEAST = 0.1;
    private static final double MOST = 1000;

    private RatioChart() {}

    static String of(List<Measurement> figures) {
        List<Measurement> bars = figures.stream()
                .filter(figure -> figure.theirs() != null
                        && !figure.peer().equals(BenchmarkResults.LIMIT)
                        && !figure.unit().equals(Measurement.QUERIES))
                .toList();
        int height = TOP + LINE * bars.size() + 10;
        StringBuilder svg = new StringBuilder("""
                <svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 %s %s" font-family="sans-serif" font-size="12">
                <rect width="100%%" height="100%%" fill="#fff"/>
                """.formatted(WIDTH, height));
        svg.append(text(
                WIDTH / 2,
                18,
                "middle",
                "Times better than the peer. A black tick marks the target; an orange bar misses it."));
        for (double ratio = LEAST; ratio <= MOST; ratio *= 10) {
            svg.append(box(x(ratio), TOP - 8, 1, height - TOP, "#ccc"))
                    .append(text(x(ratio), TOP - 14, "middle", MarkdownTables.times(ratio)));
        }
        int y = TOP;
        for (Measurement bar : bars) {
            int end = x(bar.ratio());
            svg.append(text(
                            LABELS - 10,
                            y + 11,
                            "end",
                            "%s, scale %s: %s"
                                    .formatted(
                                            bar.work(),
                                            bar.scale(),
                                            bar.peer().replaceFirst("(,| making| loading| on the).*", ""))))
                    .append(box(
                            Math.min(x(1), end),
                            y,
                            Math.max(1, Math.abs(end - x(1))),
                            14,
                            bar.ratio() >= bar.target() ? "#2b7bba" : "#e08a1e"))
                    .append(bar.target() == 0 ? "" : box(x(bar.target()) - 1, y - 2, 2, 18, "#000"))
                    .append(text(
                            Math.max(x(Math.max(1, bar.target())), end) + 6,
                            y + 11,
                            "start",
                            MarkdownTables.times(bar.ratio())));
            y += LINE;
        }
        return svg.append("</svg>\n").toString();
    }

    private static int x(double ratio) {
        return LABELS + (int) Math.round(DECADE * Math.log10(Math.max(LEAST, Math.min(MOST, ratio)) / LEAST));
    }

    private static String box(int x, int y, int width, int height, String colour) {
        return "<rect x=\"%s\" y=\"%s\" width=\"%s\" height=\"%s\" fill=\"%s\"/>\n"
                .formatted(x, y, width, height, colour);
    }

    private static String text(int x, int y, String anchor, String text) {
        return "<text x=\"%s\" y=\"%s\" text-anchor=\"%s\">%s</text>\n"
                .formatted(x, y, anchor, XmlEscapers.xmlContentEscaper().escape(text));
    }
}
