package dev.replicheck.testkit.internal.report;

import static dev.replicheck.runtime.internal.document.ErrorText.cut;

import dev.replicheck.simnet.internal.program.Output;
import dev.replicheck.simnet.internal.trace.TraceEvent;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;

/**
 * What programs printed and did, as a report tells it. Of a host's run of lines that differ only in their numbers it keeps
 * the first and the last, or a program that retries until the check gives up would crowd out the cause.
 */
final class ProgramStory {
    private static final int LONGEST_LINE = 160;
    private static final int SHORTEST_FOLD = 4;
    private static final Pattern NUMBER = Pattern.compile("\\w*\\d\\w*");

    record Line(long time, String text) {}

    /** Lines of one shape that a host printed in a row. */
    private static final class Streak {
        final String shape;
        int length;
        int told;

        Streak(String shape) {
            this.shape = shape;
        }
    }

    private ProgramStory() {}

    static List<Line> of(List<TraceEvent.Note> notes) {
        List<Streak> streaks = streakOfEach(notes);
        List<Line> lines = new ArrayList<>();
        for (int i = 0; i < notes.size(); i++) {
            TraceEvent.Note note = notes.get(i);
            Streak streak = streaks.get(i);
            streak.told++;
            String line = note.host() + (isOutput(note) ? "> " : ": ") + cut(note.text(), LONGEST_LINE);
            if (streak.length < SHORTEST_FOLD || streak.told == 1) {
                lines.add(new Line(note.time(), line));
            } else if (streak.told == streak.length) {
                lines.add(new Line(note.time(), line + "  [after " + (streak.length - 2) + " more like it]"));
            }
        }
        return lines;
    }

    private static List<Streak> streakOfEach(List<TraceEvent.Note> notes) {
        Map<String, Streak> latest = new HashMap<>();
        List<Streak> streaks = new ArrayList<>();
        for (TraceEvent.Note note : notes) {
            String text = cut(note.text(), LONGEST_LINE);
            String shape = isOutput(note) ? NUMBER.matcher(text).replaceAll("#") : text;
            Streak streak = latest.compute(
                    note.host(), (host, last) -> last != null && last.shape.equals(shape) ? last : new Streak(shape));
            streak.length++;
            streaks.add(streak);
        }
        return streaks;
    }

    private static boolean isOutput(TraceEvent.Note note) {
        return note.kind().equals(Output.NOTE);
    }
}
