package dev.replicheck.testkit.internal.timeline;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonGenerator;
import dev.replicheck.runtime.internal.document.AtomicFile;
import dev.replicheck.simnet.internal.trace.TraceEvent;
import dev.replicheck.testkit.internal.recording.EntityFields;
import dev.replicheck.testkit.internal.recording.RecordedHistory;
import dev.replicheck.testkit.internal.recording.RecordedRun;
import dev.replicheck.testkit.internal.run.Failure;
import java.io.BufferedWriter;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStreamWriter;
import java.io.Writer;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Objects;

/** The timeline of one failed run. */
public final class Timeline {
    /** They share one scope. The last starts the page. */
    private static final List<String> SCRIPTS = List.of(
            "text",
            "run",
            "filter",
            "copies",
            "history",
            "opening",
            "state-table",
            "inspector",
            "scale",
            "labels",
            "arrows",
            "painter",
            "chart",
            "list",
            "heading",
            "controls",
            "page");

    private static final int SHORT_LINE = 50;
    private static final int LONGEST_HEADLINE = 200;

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
            script.append(resource(name + ".js"));
        }
        String page =
                resource("page.html").replace("{{style}}", resource("page.css")).replace("{{script}}", script);
        String slot = "{{data}}";
        AtomicFile.write(file, bytes -> {
            Writer out = new BufferedWriter(new OutputStreamWriter(bytes, UTF_8));
            out.write(page, 0, page.indexOf(slot));
            writeData(out);
            out.write(page.substring(page.indexOf(slot) + slot.length()));
            out.flush();
        });
    }

    private void writeData(Writer out) throws IOException {
        String headline = headline();
        List<TraceEvent> events = run.events();
        Lanes lanes = new Lanes(events);
        try (JsonGenerator json = new JsonFactory().createGenerator(out)) {
            json.disable(JsonGenerator.Feature.AUTO_CLOSE_TARGET);
            json.setCharacterEscapes(new ScriptEscapes()).setHighestNonEscapedChar(127);
            json.writeStartObject();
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
            writer.writeFailure(Math.max(failedAt, lastTime), headline, failure);
            json.writeEndArray();
            writeFields(json, writer);
            writeHistories(json, writer);
            if (gaps != null) {
                writeGaps(json, writer, gaps, earlyShown);
            }
            writer.writeTexts("lanes", lanes.names());
            json.writeEndObject();
        }
    }

    /** The message's first line. One that says too little alone, such as "Expecting actual:", runs on into the rest. */
    private String headline() {
        String message = Failure.summary(failure);
        String first = message.lines().findFirst().orElse("");
        boolean runsOn = first.length() < SHORT_LINE || first.endsWith("Expecting actual:");
        String line = runsOn ? message.replaceAll("\\s+", " ") : first.replaceFirst(":$", "");
        int space = line.lastIndexOf(' ', LONGEST_HEADLINE);
        return line.length() <= LONGEST_HEADLINE ? line : line.substring(0, Math.max(space, SHORT_LINE)) + " ...";
    }

    private void writeFields(JsonGenerator json, EventWriter writer) throws IOException {
        json.writeObjectFieldStart("fields");
        for (TraceEvent event : run.events()) {
            if (event instanceof TraceEvent.Note note && note.attachment() instanceof EntityFields fields) {
                json.writeObjectFieldStart(note.entity());
                writer.writeTexts("maps", fields.maps());
                writer.writeTexts("loose", fields.loose());
                json.writeEndObject();
            }
        }
        json.writeEndObject();
    }

    private void writeHistories(JsonGenerator json, EventWriter writer) throws IOException {
        json.writeArrayFieldStart("histories");
        for (RecordedHistory history : run.histories()) {
            json.writeStartObject();
            json.writeStringField("name", history.name());
            json.writeStringField("allowed", history.allowed());
            json.writeNumberField("leftOut", history.leftOut());
            json.writeArrayFieldStart("operations");
            for (RecordedHistory.Bar bar : history.bars()) {
                writer.writeOperation(bar);
            }
            json.writeEndArray();
            json.writeEndObject();
        }
        json.writeEndArray();
    }

    private static void writeGaps(JsonGenerator json, EventWriter writer, RecordedRun.Gaps gaps, int end)
            throws IOException {
        json.writeObjectFieldStart("gaps");
        json.writeStringField("text", gaps.describe());
        json.writeBooleanField("lacksSteps", gaps.lacksSteps());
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
