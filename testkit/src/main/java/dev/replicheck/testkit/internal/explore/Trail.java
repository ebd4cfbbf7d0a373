package dev.replicheck.testkit.internal.explore;

import dev.replicheck.testkit.internal.run.Gauge;
import java.util.List;

/**
 * What a guided search learns from a run: the steps that it took, and how far they got.
 *
 * @param stale whether its route had a step that the test does not declare
 */
public record Trail(List<RouteStep> steps, List<Gauge> gauges, boolean stale) {}
