package dev.replicheck.testkit.internal.timeline;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonGenerator;
import dev.replicheck.simnet.internal.trace.TraceEvent;
import dev.replicheck.testkit.internal.recording.Dispute;
import dev.replicheck.testkit.internal.recording.RecordedRun;
import dev.replicheck.testkit.internal.run.Failure;
import java.io.IOException;
import java.io.InputStream;
import java.io.Writer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Collectors;

/** The timeline of one failed run. */
public final class Timeline {
    private static final List<String> SCRIPTS =
            List.of("run.js", "scale.js", "painter.js", "chart.js", "list.js", "inspector.js", "page.js");

    private final RecordedRun run;
    private final long failedAt;
    private final String title;
    private final String subtitle;
    private final Throwable failure;

    /** The timeline of a run that ended in a failure at a virtual time. */
    public Timeline(RecordedRun run, long failedAt, String title, String subtitle, Throwable failure) {
        this.run = run;
        this.failedAt = failedAt;
        this.title = title;
        this.subtitle = subtitle;
        this.failure = failure;
    }

    /** Writes the page, whole or not at all. */
    public void writeTo(Path file) throws IOException {
        StringBuilder script = new StringBuilder();
        for (String name : SCRIPTS) {
            script.append(resource(name));
        }
        String page =
                resource("page.html").replace("{{style}}", resource("page.css")).replace("{{script}}", script);
        String slot = "{{data}}";
        Files.createDirectories(Objects.requireNonNull(file.toAbsolutePath().getParent()));
        Path draft = file.resolveSibling(file.getFileName() + ".part");
        try {
            try (Writer out = Files.newBufferedWriter(draft, UTF_8)) {
                out.write(page, 0, page.indexOf(slot));
                writeData(out);
                out.write(page.substring(page.indexOf(slot) + slot.length()));
            }
            Files.move(draft, file, StandardCopyOption.ATOMIC_MOVE);
        } finally {
            Files.deleteIfExists(draft);
        }
    }

    private void writeData(Writer out) throws IOException {
        String message = Failure.summary(failure);
        String headline = message.lines().findFirst().orElse(failure.toString()).replaceFirst(":$", "");
        String detail =
                message.lines().skip(1).collect(Collectors.joining("\n")).stripIndent() + "\n\n"
                        + Story.of(run, failure);
        List<TraceEvent> events = run.events();
        Lanes lanes = new Lanes(events);
        try (JsonGenerator json = new JsonFactory().createGenerator(out)) {
            json.disable(JsonGenerator.Feature.AUTO_CLOSE_TARGET);
            json.setCharacterEscapes(new ScriptEscapes()).setHighestNonEscapedChar(127);
            json.writeStartObject();
            json.writeNumberField("format", 1);
            json.writeStringField("title", title);
            json.writeStringField("subtitle", subtitle);
            json.writeStringField("headline", headline);
            json.writeArrayFieldStart("events");
            EventWriter writer = new EventWriter(json, run, lanes);
            RecordedRun.Gaps gaps = run.gaps();
            int early = gaps == null ? 0 : gaps.end();
            int earlyShown = writer.write(events.subList(0, early));
            writer.write(events.subList(early, events.size()));
            long lastTime = events.isEmpty() ? 0 : events.get(events.size() - 1).time();
            writer.writeFailure(
                    Math.max(failedAt, lastTime), headline, detail.strip(), Dispute.behind(failure, events));
            json.writeEndArray();
            if (gaps != null) {
                writeGaps(json, writer, gaps, earlyShown);
            }
            writer.writeTexts("lanes", lanes.names());
            json.writeEndObject();
        }
    }

    private static void writeGaps(JsonGenerator json, EventWriter writer, RecordedRun.Gaps gaps, int end)
            throws IOException {
        json.writeObjectFieldStart("gaps");
        json.writeStringField("text", gaps.describe());
        json.writeNumberField("end", end);
        json.writeNumberField("endTime", gaps.endTime());
        json.writeObjectFieldStart("states");
        for (Map.Entry<String, List<TraceEvent.Note>> entity : gaps.states().entrySet()) {
            json.writeArrayFieldStart(entity.getKey());
            writer.write(entity.getValue());
            json.writeEndArray();
        }
        json.writeEndObject();
        json.writeEndObject();
    }

    private static String resource(String name) throws IOException {
        try (InputStream in = Timeline.class.getResourceAsStream(name)) {
            return new String(Objects.requireNonNull(in, name).readAllBytes(), UTF_8);
        }
    }
}
