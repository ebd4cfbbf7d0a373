package dev.replicheck.testkit.internal.report;

import static dev.replicheck.testkit.internal.report.Words.count;
import static java.util.Objects.requireNonNull;

import dev.replicheck.simnet.internal.disk.SimDisk;
import dev.replicheck.simnet.internal.program.Output;
import dev.replicheck.simnet.internal.program.SimProcess;
import dev.replicheck.simnet.internal.trace.Trace;
import dev.replicheck.simnet.internal.trace.TraceEvent;
import dev.replicheck.testkit.internal.explore.FiredStep;
import dev.replicheck.testkit.internal.explore.Outcome;
import dev.replicheck.testkit.internal.explore.RunSpec;
import dev.replicheck.testkit.internal.log.RunLog.LogLine;
import dev.replicheck.testkit.internal.plan.Plan;
import dev.replicheck.testkit.internal.plan.PlanSource;
import dev.replicheck.testkit.internal.plan.Repetition;
import dev.replicheck.testkit.internal.plan.Seeds;
import dev.replicheck.testkit.internal.plan.Times;
import dev.replicheck.testkit.internal.plan.Trigger;
import dev.replicheck.testkit.internal.recording.RecordedRun;
import dev.replicheck.testkit.internal.report.ProgramStory.Line;
import dev.replicheck.testkit.internal.run.CheckFailure;
import dev.replicheck.testkit.internal.run.Failure;
import dev.replicheck.testkit.internal.run.Settings;
import dev.replicheck.testkit.internal.timeline.KeyStory;
import dev.replicheck.testkit.internal.timeline.Timeline;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Says what broke, the shortest way there and what to type next, and writes the files that it points to. */
public final class FailureReport {
    private static final int MOST_STEPS = 40;
    private static final int MOST_PROGRAM_LINES = 16;
    private static final List<String> PROGRAM_NOTES =
            List.of(SimProcess.SWITCH_NOTE, SimProcess.EXIT_NOTE, Output.NOTE, SimDisk.NOTE);
    private static final int MOST_REMARKS = 6;
    private static final int MOST_LOG_LINES = 20;
    private static final int MOST_SOURCE_LINES = 25;
    private static final int MOST_NOISE_STREAMS = 3;

    private final TestId test;
    private final Settings settings;
    private final TestFiles files;
    private final Outcome outcome;
    private final Failure failure;
    private final List<String> paragraphs = new ArrayList<>();
    private final List<String> pointers = new ArrayList<>();
    private @Nullable Path planFile;
    private @Nullable Path timeline;

    public FailureReport(TestId test, Settings settings, TestFiles files, Outcome outcome) {
        this.test = test;
        this.settings = settings;
        this.files = files;
        this.outcome = outcome;
        failure = requireNonNull(outcome.failure());
        paragraphs.add(failure.message());
    }

    /** Adds the steps and the story of a recorded run, under a heading such as "Seed 8f3a, shrunk from 9 steps to 2". */
    public FailureReport explain(String origin) {
        RecordedRun recording = requireNonNull(outcome.recording());
        String heading = origin + conditions();
        paragraphs.add(heading + ":\n" + steps());
        paragraphs.add(KeyStory.of(recording, failure.cause()));
        paragraphs.add(programs(recording.events()));
        paragraphs.add(remarks(recording.events()));
        paragraphs.add(log(outcome.log()));
        try {
            new Timeline(recording, failure.time(), test.shortName(), heading, failure.cause())
                    .writeTo(files.timeline());
            timeline = files.timeline();
            paragraphs.add(recording.gaps() == null ? "" : recording.gaps().describe());
        } catch (IOException e) {
            paragraphs.add("The timeline could not be written: " + e);
        }
        return this;
    }

    public FailureReport note(String text) {
        paragraphs.add(text);
        return this;
    }

    /** Saves the plan, also as the one to try first next time. */
    public FailureReport savePlan() {
        try {
            files.save(files.plan(), outcome);
            files.rememberAsLastFailure(files.plan());
            return pointAtPlan(files.plan());
        } catch (IOException e) {
            return note("The plan could not be saved: " + e);
        }
    }

    public FailureReport pointAtPlan(Path file) {
        planFile = file.toAbsolutePath();
        pointers.add(
                pointer("Replay this run:", ReplayCommand.of(test, settings, Settings.REPLAY, planFile.toString())));
        return this;
    }

    /** Adds nothing if a guided search made the run that failed first, since its seed alone does something else. */
    public FailureReport pointAtSeed(RunSpec first) {
        if (first.route() == null) {
            pointers.add(howToRepeat(test, settings, first));
        }
        return this;
    }

    /** The line that says how to get a run again that has no plan to show for it. */
    public static String howToRepeat(TestId test, Settings settings, RunSpec run) {
        return run.route() == null
                ? pointer(
                        "Replay the seed:",
                        seedCommand(test, settings, run.plan().seed()))
                : "Guided search made this run, so the seed alone does not repeat it. The same series and corpus do.";
    }

    public static String seedCommand(TestId test, Settings settings, long seed) {
        return ReplayCommand.of(test, settings, Settings.SEED, Seeds.format(seed));
    }

    public @Nullable Path planFile() {
        return planFile;
    }

    public @Nullable Path timeline() {
        return timeline;
    }

    /** The whole text. {@code offerToKeep} ends it with the ways to make the plan a regression test. */
    public String text(boolean offerToKeep) {
        List<String> last = new ArrayList<>(pointers);
        if (timeline != null) {
            last.add(pointer("Timeline:", timeline.toUri().toString()));
        }
        Plan plan = outcome.plan();
        // A test that fails with no steps and no noise is its own regression test.
        if (offerToKeep && !(plan.isCalm() && plan.steps().isEmpty())) {
            if (planFile != null) {
                last.add(pointer("Keep it:", "copy plan.json to src/test/resources/" + files.resourceFolder() + "/"));
            }
            String source = PlanSource.of(plan);
            if (source.lines().count() <= MOST_SOURCE_LINES) {
                String times = plan.steps().isEmpty() ? "" : " (times count from the start of exploring)";
                last.add("To run only this plan, start the test with this" + times + ":\n" + source.indent(2));
            }
        }
        return Stream.concat(paragraphs.stream(), Stream.of(String.join("\n", last)))
                .map(String::stripTrailing)
                .filter(paragraph -> !paragraph.isEmpty())
                .collect(Collectors.joining("\n\n"));
    }

    private static String pointer(String label, String target) {
        return String.format(Locale.ROOT, "%-18s%s", label, target);
    }

    private String conditions() {
        Plan plan = outcome.plan();
        Set<String> streams = plan.noiseByStream().keySet();
        String noise = settings.onLoopback()
                ? " on real sockets"
                : plan.isCalm()
                        ? " on a calm network"
                        : plan.noise() == null
                                ? ""
                                : streams.size() > MOST_NOISE_STREAMS
                                        ? ", with noise on " + streams.size() + " streams"
                                        : ", with noise only on " + String.join(" and ", streams);
        String shape = plan.shape().entrySet().stream()
                .map(choice -> choice.getKey() + " = " + choice.getValue())
                .collect(Collectors.joining(", "));
        return noise + (shape.isEmpty() ? "" : " (" + shape + ")");
    }

    private String steps() {
        List<String> lines = stepLines();
        int hidden = Math.max(0, lines.size() - MOST_STEPS);
        String text = (hidden == 0 ? "" : "  (" + count(hidden, "earlier line") + ")\n")
                + String.join("", lines.subList(hidden, lines.size()));
        long waited = failure.cause() instanceof CheckFailure check ? check.waited() : 0;
        String last = waited == 0
                ? "the test fails"
                : "all has healed and settled, and the check fails for " + Times.exact(waited) + " more";
        return text + line(failure.time() - waited, last);
    }

    /** A line for each step, or for each row of like steps. */
    private List<String> stepLines() {
        List<FiredStep> steps = outcome.steps();
        List<Repetition> repetitions = Repetition.of(outcome.plan().steps());
        List<String> lines = new ArrayList<>();
        int from = 0;
        int to = 0;
        for (int i = 0; i < repetitions.size(); i++) {
            to += repetitions.get(i).count();
            // Where there is no room for all, steps of one name are alike enough.
            if (repetitions.size() <= MOST_STEPS
                    || to == steps.size()
                    || !steps.get(to)
                            .step()
                            .name()
                            .equals(steps.get(from).step().name())) {
                lines.add(line(steps.get(from).time(), folded(steps.subList(from, to))));
                from = to;
            }
        }
        return lines;
    }

    private static String folded(List<FiredStep> row) {
        FiredStep first = row.get(0);
        FiredStep last = row.get(row.size() - 1);
        String text = first.description() + aim(first.step().trigger().moment());
        if (row.size() == 1) {
            return text;
        }
        boolean same = row.stream().allMatch(it -> it.description().equals(first.description()));
        return text
                + (same ? ", " + row.size() + " times" : " ... " + last.description() + ", " + row.size() + " steps")
                + (last.time() == first.time() ? "" : " until " + Times.instant(last.time()));
    }

    private static String aim(Trigger.@Nullable Moment moment) {
        if (moment == null) {
            return "";
        }
        String what = moment.kind() + (moment.subject().isEmpty() ? "" : " of " + moment.subject());
        if (moment.kind().startsWith("after ")) {
            return "  [" + (moment.offset() == 0 ? "right" : Times.exact(moment.offset())) + " " + what + "]";
        }
        return "  [" + (moment.offset() == 0 ? "at " : Times.exact(moment.offset()) + " after ") + what + "]";
    }

    private String programs(List<TraceEvent> events) {
        List<TraceEvent.Note> notes = new ArrayList<>();
        for (TraceEvent event : events) {
            if (event instanceof TraceEvent.Note note
                    && PROGRAM_NOTES.contains(note.kind())
                    && !note.text().startsWith("\t")) {
                notes.add(note);
            }
        }
        return lastLines(
                ProgramStory.of(notes), MOST_PROGRAM_LINES, "What the programs did", "What the programs last did");
    }

    /** The last of each, since what was tried again and again would crowd out the rest. */
    private String remarks(List<TraceEvent> events) {
        Map<String, Line> lines = new LinkedHashMap<>();
        for (TraceEvent event : events) {
            if (event instanceof TraceEvent.Note note && note.kind().equals(Trace.REMARK)) {
                String text = note.host() + " " + note.text();
                lines.remove(text);
                lines.put(text, new Line(note.time(), text));
            }
        }
        return lastLines(List.copyOf(lines.values()), MOST_REMARKS, "Worth knowing", "Worth knowing");
    }

    private String log(List<LogLine> log) {
        List<Line> lines = log.stream()
                .map(it -> new Line(it.time(), it.host() + " " + it.level() + " " + it.text()))
                .toList();
        return lastLines(lines, MOST_LOG_LINES, "Log", "The log's last lines (the timeline has more)");
    }

    /** A paragraph of the last lines under a heading, or nothing if there are none. */
    private String lastLines(List<Line> lines, int most, String heading, String headingIfCut) {
        int hidden = Math.max(0, lines.size() - most);
        StringBuilder text = new StringBuilder(hidden == 0 ? heading : headingIfCut).append(":\n");
        lines.subList(hidden, lines.size()).forEach(it -> text.append(line(it.time(), it.text())));
        return lines.isEmpty() ? "" : text.toString();
    }

    private String line(long time, String text) {
        String instant = Times.instant(time);
        return " ".repeat(2 + Math.max(0, Times.instant(failure.time()).length() - instant.length())) + instant + "  "
                + text + "\n";
    }
}
