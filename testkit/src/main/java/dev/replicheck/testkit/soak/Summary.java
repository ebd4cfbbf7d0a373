package dev.replicheck.testkit.soak;

import static dev.replicheck.testkit.internal.report.Words.count;
import static dev.replicheck.testkit.internal.report.Words.number;

import dev.replicheck.testkit.internal.report.ReplayCommand;
import java.io.File;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Collectors;

/** Results in words, for the console and as Markdown. */
final class Summary {
    private static final String PLAN = Cause.FOLDER + File.separator + "plan.json";

    private Summary() {}

    static String forConsole(Results results, ResultFolder folder, boolean merged) {
        StringBuilder text = new StringBuilder();
        for (Cause cause : results.causes()) {
            String uri = folder.of(cause).toUri().toString().replaceFirst("/$", "");
            String report = cause.report()
                    .replace("file://" + Cause.FOLDER, uri)
                    .replace("='" + PLAN + "'", "=" + PLAN)
                    .replace(
                            "=" + PLAN,
                            "="
                                    + ReplayCommand.quoted(folder.of(cause)
                                            .resolve("plan.json")
                                            .toString()))
                    .replace(Cause.FOLDER, folder.of(cause).toString());
            text.append("\n== ").append(cause.shortTestName());
            text.append(cause.seeds() == 0 ? "" : ", " + count(cause.seeds(), "seed"));
            text.append("\n").append(report.strip()).append("\n");
        }
        return text + "\n" + String.join("\n", verdict(results, merged)) + "\nSummary: " + folder.summary();
    }

    static String asMarkdown(Results results, boolean merged) {
        StringBuilder text = new StringBuilder("# Soak\n\n");
        verdict(results, merged).forEach(line -> text.append(escape(line)).append("\n\n"));
        if (!results.causes().isEmpty()) {
            text.append("Paths start at this file's folder. Make a plan's path absolute to replay it.\n\n");
            text.append("| Test | Cause | Seeds | Shortest plan |\n|---|---|--:|---|\n");
        }
        for (Cause cause : results.causes()) {
            String plan =
                    cause.steps() == Cause.UNSHRUNK ? "none" : count(cause.steps(), "step") + ", in " + cause.folder();
            text.append(row(cause.shortTestName(), cause.identity(), number(cause.seeds()), plan));
        }
        for (Cause cause : results.causes()) {
            String report = cause.report()
                    .replace("file://" + Cause.FOLDER, Cause.FOLDER)
                    .replace(Cause.FOLDER, cause.folder());
            String fence = "```";
            while (report.contains(fence)) {
                fence += "`";
            }
            text.append("\n## ")
                    .append(escape(cause.shortTestName() + ": " + cause.identity()))
                    .append("\n\n");
            text.append(fence)
                    .append('\n')
                    .append(report.strip())
                    .append('\n')
                    .append(fence)
                    .append('\n');
        }
        text.append("\n<details><summary>Seeds by test</summary>\n\n| Test | Seeds |\n|---|--:|\n");
        results.seedsByTest().forEach((test, seeds) -> text.append(row(test, number(seeds))));
        return text.append("\n</details>\n").toString();
    }

    private static List<String> verdict(Results results, boolean merged) {
        String share = merged
                ? ", " + results.shards().size() + " of " + count(results.shardCount(), "shard")
                : results.shardCount() == 1 ? "" : ", shard " + results.shards().get(0) + "/" + results.shardCount();
        String found = results.causes().isEmpty()
                ? "no failure"
                : count(results.causes().size(), "cause") + " of failure";
        List<String> lines = new ArrayList<>();
        lines.add("Series " + results.series() + share + ": " + count(results.seeds(), "seed") + " of "
                + count(results.seedsByTest().size(), "test") + " in " + results.seconds() + "s, " + found + ".");
        if (merged && !results.missingShards().isEmpty()) {
            lines.add("Missing: "
                    + results.missingShards().stream()
                            .limit(20)
                            .map(shard -> "shard " + shard + "/" + results.shardCount())
                            .collect(Collectors.joining(", "))
                    + (results.missingShards().size() > 20 ? " and more." : "."));
        }
        if (!results.complete()) {
            lines.add(merged ? "At least one shard was cut short." : "The soak was cut short.");
        }
        return lines;
    }

    private static String row(String... cells) {
        return List.of(cells).stream().map(Summary::escape).collect(Collectors.joining(" | ", "| ", " |\n"));
    }

    /** A check's name is the user's text, and stays text. */
    private static String escape(String text) {
        return text.replaceAll("\\R", " ").replaceAll("[\\\\`*_\\[\\]<>|&~$]", "\\\\$0");
    }
}
