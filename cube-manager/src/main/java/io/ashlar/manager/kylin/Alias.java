package io.ashlar.manager.kylin;

/** A table in a converted model, under its name there. */
record Alias(String name, KylinTable table) {}
