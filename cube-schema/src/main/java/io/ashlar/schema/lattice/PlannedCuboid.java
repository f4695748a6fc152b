package io.ashlar.schema.lattice;

import io.ashlar.schema.expr.Expr;
import java.util.List;

/**
 * A cuboid to build, with its estimated size.
 *
 * @param dimensions in rowkey order
 */
public record PlannedCuboid(String cube, List<Expr> dimensions, long rows, long bytes) {}
