package dev.replicheck.testkit.internal.search;

import dev.replicheck.testkit.internal.run.Coverage;
import java.time.Duration;
import java.util.List;
import java.util.Map;

/**
 * What the search of one test came to.
 *
 * @param failedSeeds how many seeds failed, by identity
 */
public record SearchResult(
        long seeds, Duration elapsed, List<Finding> findings, Map<String, Long> failedSeeds, Coverage coverage) {}
