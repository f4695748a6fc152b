package io.ashlar.benchmark;

import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.google.common.collect.ObjectArrays;
import io.ashlar.benchmark.engine.LatencyTask;
import io.ashlar.benchmark.engine.QueryTemplate;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;

/** A model of a dataset, with the queries that its cube is told about. Its JSON leaves out the tables, and may pin some tables' {@code columns}. */
record BenchmarkModel(String name, Dataset data, ObjectNode json, List<QueryTemplate> workload) {
    static final ObjectMapper JSON = new ObjectMapper();

    /** The joins come from one file, and the cube from another. */
    static BenchmarkModel of(Dataset data, String star, String cube, List<QueryTemplate> workload) throws IOException {
        ObjectNode json = withoutCube(data, star).json();
        json.putArray("cubes").add(JSON.readTree(Dataset.text("cubes.json")).required(cube));
        return new BenchmarkModel(cube, data, json, workload);
    }

    static BenchmarkModel withoutCube(Dataset data, String star) throws IOException {
        return new BenchmarkModel(star, data, (ObjectNode) JSON.readTree(Dataset.text(star + ".json")), List.of());
    }

    ObjectNode cube() {
        return (ObjectNode) json.required("cubes").required(0);
    }

    Path place(Workspace workspace, String kind) {
        return data.derived(workspace, name + "-" + kind, json + workloadText());
    }

    /** Runs {@code ./ashlar build}. */
    void build(Workspace workspace, String store, String... options) throws IOException {
        Path folder = Files.createTempDirectory(workspace.scratch(), name);
        ObjectNode whole = json.deepCopy();
        whole.remove("columns");
        ArrayNode tables = whole.putArray("tables");
        for (String table : data.tables()) {
            ObjectNode entry = tables.addObject().put("name", table);
            entry.putObject("source").put("path", data.file(table).toString());
            if (json.path("columns").has(table)) {
                entry.set("columns", json.path("columns").path(table));
            }
        }
        if (whole.at("/cubes/0") instanceof ObjectNode cube) {
            cube.put("name", name + "_cube");
            if (!workload.isEmpty()) {
                cube.put(
                        "workload",
                        Files.writeString(folder.resolve("workload.sql"), workloadText())
                                .getFileName()
                                .toString());
            }
        }
        Path file = Files.writeString(folder.resolve("model.json"), whole.toPrettyString());
        System.err.print(Checkout.ashlar(ObjectArrays.concat(
                        new String[] {"build", file.toString(), "--store", store}, options, String.class))
                .indent(4));
    }

    private String workloadText() {
        return String.join(";\n", LatencyTask.statements(workload, 1));
    }
}
