package dev.replicheck.testkit.internal.report;

import static java.util.Objects.requireNonNull;

import dev.replicheck.simnet.internal.trace.Description;
import dev.replicheck.simnet.internal.trace.Trace;
import dev.replicheck.simnet.internal.trace.TraceEvent;
import dev.replicheck.testkit.internal.explore.Outcome;
import dev.replicheck.testkit.internal.plan.PlanSource;
import dev.replicheck.testkit.internal.plan.Times;
import dev.replicheck.testkit.internal.run.Failure;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.HexFormat;
import java.util.List;
import java.util.Locale;
import java.util.Objects;

/** An event of a trace in words, by which two runs are compared. */
record EventLine(long time, String host, String text) {
    static List<EventLine> of(Outcome outcome) {
        Outcome.Recording recording = requireNonNull(outcome.recording());
        Trace trace = recording.run().world().trace();
        List<EventLine> lines = new ArrayList<>();
        recording.events().forEach(event -> lines.add(of(event, trace)));
        Failure failure = outcome.failure();
        lines.add(new EventLine(
                recording.run().world().now(),
                "the test",
                failure == null ? "passes" : "fails: " + failure.identity()));
        return lines;
    }

    private static EventLine of(TraceEvent event, Trace trace) {
        long time = event.time();
        if (event instanceof TraceEvent.Sent sent) {
            Description description = trace.describe(sent);
            String payload = trace.hashesPayloads() ? " " + payload(sent.bytes()) : "";
            return new EventLine(
                    time,
                    sent.from(),
                    ("sends " + sent.to() + " " + description.name() + " " + description.detail())
                                    .strip()
                                    .replace("\n", ", ")
                            + payload);
        }
        if (event instanceof TraceEvent.Delivered it) {
            return new EventLine(time, it.host(), "receives message " + it.message());
        }
        if (event instanceof TraceEvent.TimerFired it) {
            return new EventLine(time, it.host(), "runs " + it.label());
        }
        if (event instanceof TraceEvent.Note it) {
            return new EventLine(time, Objects.requireNonNullElse(it.host(), "the test"), it.text());
        }
        if (event instanceof TraceEvent.Opened it) {
            return new EventLine(time, it.server(), "accepts a connection from " + it.client());
        }
        if (event instanceof TraceEvent.Closed it) {
            return new EventLine(time, it.host(), "loses its connection to " + it.peer() + ": " + it.reason());
        }
        return new EventLine(
                time, "the network", event instanceof TraceEvent.FaultStarted it ? it.text() : event.toString());
    }

    private static String payload(byte[] bytes) {
        String text = new String(bytes, StandardCharsets.ISO_8859_1);
        return text.chars().allMatch(c -> c == '\n' || c == '\r' || (c >= ' ' && c <= '~'))
                ? PlanSource.quote(text)
                : "0x" + HexFormat.of().formatHex(bytes);
    }

    @Override
    public String toString() {
        return String.format(Locale.ROOT, "%d.%09ds  %s  %s", time / Times.SECOND, time % Times.SECOND, host, text);
    }
}
