package dev.replicheck.testkit.soak;

import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;

/**
 * What a soak, or a merge of soaks, came to. It is stored as JSON.
 *
 * @param shards which of the series' {@code shardCount} shards it covers
 * @param complete false if any of them was cut short
 * @param seconds wall time, summed over shards
 * @param seedsByTest how many seeds each test ran
 */
record Results(
        String format,
        int version,
        String series,
        int shardCount,
        List<Integer> shards,
        boolean complete,
        long seconds,
        Map<String, Long> seedsByTest,
        List<Cause> causes) {
    static final String FORMAT = "replicheck-soak";
    static final int VERSION = 1;

    long seeds() {
        return seedsByTest.values().stream().mapToLong(Long::longValue).sum();
    }

    List<Integer> missingShards() {
        return IntStream.rangeClosed(1, shardCount)
                .filter(shard -> !shards.contains(shard))
                .boxed()
                .toList();
    }

    /** One shard can be clean on its own, and a merge only with all of them. */
    boolean isClean(boolean merged) {
        return causes.isEmpty() && complete && (!merged || missingShards().isEmpty());
    }
}
