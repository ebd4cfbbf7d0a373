package dev.replicheck.testkit.soak;

import com.fasterxml.jackson.annotation.JsonSetter;
import com.fasterxml.jackson.annotation.Nulls;
import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.DeserializationFeature;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.json.JsonMapper;
import dev.replicheck.runtime.internal.document.AtomicFile;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;

/** Where results are kept: {@code soak.json}, {@code summary.md}, a folder for each cause, and the corpus. */
record ResultFolder(Path path) {
    static final String RESULTS = "soak.json";

    private static final List<String> EVIDENCE = List.of("plan.json", "timeline.html");
    private static final int MOST_BYTES = 64 << 20;
    private static final int MOST_SHARDS = 999_999;
    private static final ObjectMapper JSON = JsonMapper.builder()
            .enable(DeserializationFeature.FAIL_ON_MISSING_CREATOR_PROPERTIES)
            .enable(DeserializationFeature.FAIL_ON_TRAILING_TOKENS)
            .defaultSetterInfo(JsonSetter.Value.forValueNulls(Nulls.FAIL, Nulls.FAIL))
            .build();

    ResultFolder {
        path = path.toAbsolutePath().normalize();
    }

    Path summary() {
        return path.resolve("summary.md");
    }

    Path corpus() {
        return path.resolve("corpus");
    }

    Path of(Cause cause) {
        return path.resolve(cause.folder());
    }

    /** Takes a cause's plan and timeline from another folder, in place of those that it had. */
    void keep(Cause cause, Path source) throws IOException {
        for (String name : EVIDENCE) {
            if (Files.exists(source.resolve(name))) {
                AtomicFile.write(of(cause).resolve(name), Files.readAllBytes(source.resolve(name)));
            } else {
                Files.deleteIfExists(of(cause).resolve(name));
            }
        }
    }

    void write(Results results, boolean merged) throws IOException {
        AtomicFile.write(
                path.resolve(RESULTS), JSON.writerWithDefaultPrettyPrinter().writeValueAsBytes(results));
        AtomicFile.write(summary(), Summary.asMarkdown(results, merged).getBytes(StandardCharsets.UTF_8));
    }

    /** Reads the results, or refuses them by name. */
    Results read() throws IOException {
        Path file = path.resolve(RESULTS);
        String refusal = "Cannot merge " + file + ": ";
        if (Files.size(file) > MOST_BYTES) {
            throw new IllegalArgumentException(refusal + "it is over the limit of 64 MiB.");
        }
        try {
            JsonNode root = JSON.readTree(Files.readAllBytes(file));
            if (!root.path("format").asText().equals(Results.FORMAT)) {
                throw new IllegalArgumentException(refusal + "it is not the result of a soak.");
            }
            if (root.path("version").asInt() != Results.VERSION) {
                throw new IllegalArgumentException(refusal + "it has version " + root.path("version")
                        + ", and this Replicheck reads " + Results.VERSION + ".");
            }
            Results results = JSON.treeToValue(root, Results.class);
            if (results.shardCount() > MOST_SHARDS
                    || results.shards().isEmpty()
                    || results.shards().stream().anyMatch(shard -> shard < 1 || shard > results.shardCount())) {
                throw new IllegalArgumentException(
                        refusal + "there is no shard " + results.shards() + " of " + results.shardCount() + ".");
            }
            return results;
        } catch (JsonProcessingException e) {
            throw new IllegalArgumentException(
                    refusal + "it is cut short or damaged (" + e.getOriginalMessage() + ").", e);
        }
    }
}
