package dev.replicheck.testkit.soak;

import static dev.replicheck.testkit.internal.report.Words.count;

import dev.replicheck.testkit.internal.search.CorpusFile;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Consumer;
import java.util.stream.Stream;

/** Joins the results of a series' shards. */
final class Merge {
    private Merge() {}

    /** Merges all results found in or below some folders, and writes the whole. Their corpora go to {@code corpus}. */
    static Results of(List<Path> folders, ResultFolder output, Path corpus, Consumer<String> notes) throws IOException {
        Map<ResultFolder, Results> parts = new LinkedHashMap<>();
        Set<ResultFolder> found = find(folders);
        for (ResultFolder part : found) {
            if (!part.equals(output)) {
                parts.put(part, part.read());
            }
        }
        if (parts.isEmpty()) {
            throw new IllegalArgumentException("There is no " + ResultFolder.RESULTS + " to merge in " + folders
                    + ", other than in the output folder " + output.path() + ".");
        }
        if (found.contains(output)) {
            parts = withOutput(parts, output);
        }
        List<Integer> shards = shardsOf(parts);
        Map<String, Long> seeds = new TreeMap<>();
        Map<String, Cause> causes = new TreeMap<>();
        for (Map.Entry<ResultFolder, Results> part : parts.entrySet()) {
            part.getValue().seedsByTest().forEach((test, count) -> seeds.merge(test, count, Long::sum));
            for (Cause cause : part.getValue().causes()) {
                Cause known = causes.get(cause.folder());
                if (known == null || cause.isBetterThan(known)) {
                    output.keep(cause, part.getKey().of(cause));
                }
                causes.merge(cause.folder(), cause, Cause::plus);
            }
        }
        Results first = parts.values().iterator().next();
        Results merged = new Results(
                Results.FORMAT,
                Results.VERSION,
                first.series(),
                first.shardCount(),
                shards,
                parts.values().stream().allMatch(Results::complete),
                parts.values().stream().mapToLong(Results::seconds).sum(),
                seeds,
                List.copyOf(causes.values()));
        output.write(merged, true);
        mergeCorpora(parts.keySet(), corpus, notes);
        return merged;
    }

    private static void mergeCorpora(Set<ResultFolder> parts, Path whole, Consumer<String> notes) throws IOException {
        Map<Path, List<Path>> byTest = new TreeMap<>();
        for (ResultFolder part : parts) {
            if (Files.isDirectory(part.corpus())) {
                try (Stream<Path> files = Files.walk(part.corpus())) {
                    files.filter(file -> file.toString().endsWith(CorpusFile.SUFFIX))
                            .forEach(file -> byTest.computeIfAbsent(
                                            part.corpus().relativize(file), it -> new ArrayList<>())
                                    .add(file));
                }
            }
        }
        byTest.forEach((name, files) -> CorpusFile.merge(files, whole.resolve(name), notes));
    }

    /** The output may hold an earlier merge, which is replaced, or a shard that no other part has, which is kept. */
    private static Map<ResultFolder, Results> withOutput(Map<ResultFolder, Results> parts, ResultFolder output)
            throws IOException {
        Results held = output.read();
        if (parts.values().stream().anyMatch(part -> !Collections.disjoint(part.shards(), held.shards()))) {
            return parts;
        }
        // First, so that its plans are compared before any is written over them.
        Map<ResultFolder, Results> all = new LinkedHashMap<>();
        all.put(output, held);
        all.putAll(parts);
        return all;
    }

    private static Set<ResultFolder> find(List<Path> folders) throws IOException {
        Set<ResultFolder> found = new LinkedHashSet<>();
        for (Path folder : folders) {
            if (!Files.exists(folder)) {
                throw new IllegalArgumentException(
                        "Cannot merge " + folder.toAbsolutePath() + ": there is no such folder.");
            }
            try (Stream<Path> files = Files.walk(folder)) {
                files.filter(file -> file.endsWith(ResultFolder.RESULTS))
                        .sorted()
                        .forEach(file -> found.add(new ResultFolder(file.resolveSibling(""))));
            }
        }
        return found;
    }

    /** The shards that the parts cover, if they are different shards of one series. */
    private static List<Integer> shardsOf(Map<ResultFolder, Results> parts) {
        Map.Entry<ResultFolder, Results> first = parts.entrySet().iterator().next();
        Map<Integer, ResultFolder> owners = new TreeMap<>();
        parts.forEach((folder, results) -> {
            if (!describe(results).equals(describe(first.getValue()))) {
                throw new IllegalArgumentException(
                        "Cannot merge " + folder.path() + ", which is of " + describe(results) + ", with "
                                + first.getKey().path() + ", which is of " + describe(first.getValue()) + ".");
            }
            for (int shard : results.shards()) {
                ResultFolder other = owners.put(shard, folder);
                if (other != null) {
                    throw new IllegalArgumentException(
                            "Shard " + shard + " is in both " + other.path() + " and " + folder.path() + ".");
                }
            }
        });
        return new ArrayList<>(owners.keySet());
    }

    private static String describe(Results results) {
        return "series " + results.series() + " in " + count(results.shardCount(), "shard");
    }
}
