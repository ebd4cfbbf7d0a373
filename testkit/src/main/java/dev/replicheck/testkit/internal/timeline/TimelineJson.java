package dev.replicheck.testkit.internal.timeline;

import static dev.replicheck.runtime.internal.document.ErrorText.cut;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonGenerator;
import com.fasterxml.jackson.core.SerializableString;
import com.fasterxml.jackson.core.io.CharacterEscapes;
import dev.replicheck.simnet.internal.trace.TraceEvent;
import dev.replicheck.testkit.internal.recording.CopyNote;
import dev.replicheck.testkit.internal.recording.Dispute;
import dev.replicheck.testkit.internal.recording.EntityFields;
import dev.replicheck.testkit.internal.recording.RecordedHistory;
import dev.replicheck.testkit.internal.recording.RecordedRun;
import dev.replicheck.testkit.internal.recording.SentMessage;
import dev.replicheck.testkit.internal.recording.StepNote;
import dev.replicheck.testkit.internal.run.CheckFailure;
import dev.replicheck.testkit.internal.run.Failure;
import java.io.IOException;
import java.io.Writer;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * Writes a timeline as the JSON that {@code run.js} reads. A message or a fault is one object with an end. A field that
 * has nothing to say is left out.
 */
final class TimelineJson {
    private static final int SHORT_LINE = 50;
    private static final int LONGEST_HEADLINE = 200;
    private static final int LONGEST_TEXT = 300;
    private static final int LONGEST_DETAIL = 8_000;
    private static final int LONGEST_FAILURE = 100_000;

    /** A stack frame, of which the file and line are enough. */
    private static final Pattern FRAME = Pattern.compile("\n {4}at \\S+\\((\\S+:\\d+)\\)");

    private final JsonGenerator json;
    private final Lanes lanes;
    private final RecordedRun run;
    private final Map<Long, Long> faultEnds = new HashMap<>();

    private TimelineJson(JsonGenerator json, RecordedRun run) {
        this.json = json;
        this.run = run;
        lanes = new Lanes(run.events());
        for (TraceEvent event : run.events()) {
            if (event instanceof TraceEvent.FaultEnded ended) {
                faultEnds.put(ended.fault(), ended.time());
            }
        }
    }

    static void write(Timeline timeline, Writer out) throws IOException {
        try (JsonGenerator json = new JsonFactory().createGenerator(out)) {
            json.disable(JsonGenerator.Feature.AUTO_CLOSE_TARGET);
            json.setCharacterEscapes(new ScriptEscapes()).setHighestNonEscapedChar(127);
            new TimelineJson(json, timeline.run()).write(timeline);
        }
    }

    private void write(Timeline timeline) throws IOException {
        String headline = headline(timeline.failure());
        json.writeStartObject();
        field("title", timeline.title());
        field("subtitle", timeline.subtitle());
        field("headline", headline);
        json.writeArrayFieldStart("events");
        List<TraceEvent> events = run.events();
        RecordedRun.Gaps gaps = run.gaps();
        int early = gaps == null ? 0 : gaps.end();
        int earlyShown = write(events.subList(0, early));
        write(events.subList(early, events.size()));
        long lastTime = events.isEmpty() ? 0 : events.get(events.size() - 1).time();
        writeFailure(Math.max(timeline.failedAt(), lastTime), headline, timeline.failure());
        json.writeEndArray();
        writeEntityFields();
        writeHistories();
        if (gaps != null) {
            writeGaps(gaps, earlyShown);
        }
        field("lanes", lanes.names());
        json.writeEndObject();
    }

    /** The message's first line. One that says too little alone, such as "Expecting actual:", runs on into the rest. */
    private static String headline(Throwable failure) {
        String message = Failure.summary(failure);
        String first = message.lines().findFirst().orElse("");
        boolean runsOn = first.length() < SHORT_LINE || first.endsWith("Expecting actual:");
        String line = runsOn ? message.replaceAll("\\s+", " ") : first.replaceFirst(":$", "");
        int space = line.lastIndexOf(' ', LONGEST_HEADLINE);
        return line.length() <= LONGEST_HEADLINE ? line : line.substring(0, Math.max(space, SHORT_LINE)) + " ...";
    }

    private void writeEntityFields() throws IOException {
        json.writeObjectFieldStart("fields");
        for (TraceEvent event : run.events()) {
            if (event instanceof TraceEvent.Note note && note.attachment() instanceof EntityFields fields) {
                json.writeObjectFieldStart(note.entity());
                field("maps", fields.maps());
                field("loose", fields.loose());
                json.writeEndObject();
            }
        }
        json.writeEndObject();
    }

    private void writeHistories() throws IOException {
        json.writeArrayFieldStart("histories");
        for (RecordedHistory history : run.histories()) {
            json.writeStartObject();
            field("name", history.name());
            field("allowed", history.allowed());
            field("leftOut", history.leftOut());
            json.writeArrayFieldStart("operations");
            for (RecordedHistory.Bar bar : history.bars()) {
                writeOperation(bar);
            }
            json.writeEndArray();
            json.writeEndObject();
        }
        json.writeEndArray();
    }

    private void writeGaps(RecordedRun.Gaps gaps, int end) throws IOException {
        json.writeObjectFieldStart("gaps");
        field("text", gaps.describe());
        field("lacksSteps", gaps.lacksSteps());
        field("end", end);
        field("endTime", gaps.endTime());
        json.writeObjectFieldStart("states");
        for (Map.Entry<String, List<TraceEvent.Note>> entity : gaps.states().entrySet()) {
            json.writeArrayFieldStart(entity.getKey());
            write(entity.getValue());
            json.writeEndArray();
        }
        json.writeEndObject();
        json.writeEndObject();
    }

    /** Writes those of the events that the page shows, and returns how many that was. */
    private int write(List<? extends TraceEvent> events) throws IOException {
        int written = 0;
        for (TraceEvent event : events) {
            if (isShown(event)) {
                write(event);
                json.writeEndObject();
                written++;
            }
        }
        return written;
    }

    private void writeFailure(long time, String headline, Throwable failure) throws IOException {
        Dispute dispute = Dispute.behind(failure, run.events());
        List<String> nodes = dispute == null ? List.of() : dispute.nodes();
        begin(time, nodes.isEmpty() ? null : nodes.get(0), "failure", headline);
        String message = FRAME.matcher(Failure.of(failure, time).message()).replaceAll("\nat $1");
        field("detail", cut(message, LONGEST_FAILURE));
        text("story", KeyStory.of(run, failure));
        if (failure instanceof CheckFailure check) {
            field("waited", check.waited());
        }
        if (dispute != null) {
            field("entities", List.of(dispute.entity()));
            field("keys", dispute.keys());
            field("lanes", nodes.stream().map(lanes::of).toList());
        }
        json.writeEndObject();
    }

    private void writeOperation(RecordedHistory.Bar bar) throws IOException {
        begin(bar.called().time(), bar.client(), "operation", bar.text());
        field("called", bar.called().position());
        if (bar.returned() != null) {
            field("end", bar.returned().time());
            field("returned", bar.returned().position());
        }
        field("answer", bar.answer() == null ? null : cut(bar.answer(), LONGEST_TEXT));
        field("outcome", word(bar.end()));
        field("culprit", bar.culprit());
        field("keys", bar.key() == null ? List.of() : List.of(bar.key()));
        json.writeEndObject();
    }

    private static boolean isShown(TraceEvent event) {
        if (event instanceof TraceEvent.Note note) {
            return !(note.attachment() instanceof Dispute || note.attachment() instanceof EntityFields);
        }
        return !(event instanceof TraceEvent.FaultEnded);
    }

    private void write(TraceEvent event) throws IOException {
        if (event instanceof TraceEvent.Sent sent) {
            writeMessage(run.message(sent));
        } else if (event instanceof TraceEvent.FaultStarted fault) {
            writeFault(fault);
        } else if (event instanceof TraceEvent.Note note) {
            writeNote(note);
        } else if (event instanceof TraceEvent.Opened it) {
            begin(it.time(), it.server(), "socket", "accepted " + it.client() + " on port " + it.port());
        } else if (event instanceof TraceEvent.Closed it) {
            begin(it.time(), it.host(), "socket", "connection with " + it.peer() + " ended: " + it.reason());
        } else {
            throw new IllegalArgumentException("The timeline cannot show " + event);
        }
    }

    private void writeMessage(SentMessage message) throws IOException {
        TraceEvent.Sent sent = message.sent();
        begin(sent.time(), sent.from(), "message", message.name());
        field("to", lanes.of(sent.to()));
        field("fate", word(message.fate()));
        field("end", message.fate() == SentMessage.Fate.IN_FLIGHT ? null : message.end());
        field("arrival", message.arrival().isPresent() ? message.arrival().getAsLong() : null);
        field("background", message.isBackground() ? true : null);
        String detail = message.detail();
        text("why", message.why());
        text("framing", message.framing());
        text("detail", detail);
        if (detail.isEmpty()) {
            field("size", message.length());
            field("bytes", sent.bytes());
        }
        field("entities", message.entities());
        field("keys", message.keys());
    }

    private void writeFault(TraceEvent.FaultStarted fault) throws IOException {
        begin(fault.time(), fault.hosts().isEmpty() ? null : fault.hosts().get(0), "fault", fault.text());
        field("end", faultEnds.get(fault.fault()));
        field("lanes", fault.hosts().stream().map(lanes::of).toList());
    }

    private void writeNote(TraceEvent.Note note) throws IOException {
        begin(note.time(), note.host(), note.kind(), note.text());
        field("entities", note.entity() == null ? List.of() : List.of(note.entity()));
        if (note.attachment() instanceof CopyNote copy) {
            writeCopy(copy);
            return;
        }
        if (note.attachment() instanceof StepNote step) {
            field("source", step.source());
        }
        field("keys", note.key() == null ? List.of() : List.of(note.key()));
        String overflow = note.text().length() > LONGEST_TEXT ? note.text() : "";
        text("detail", note.attachment() instanceof String detail ? detail : overflow);
    }

    private void writeCopy(CopyNote copy) throws IOException {
        if (copy.changes().size() > 1) {
            text("detail", copy.changes().stream().map(Object::toString).collect(Collectors.joining("\n")));
        }
        json.writeObjectFieldStart("copy");
        field("role", word(copy.role()));
        text("version", copy.version() == null ? "" : copy.version().toString());
        field("hidden", copy.hidden());
        json.writeFieldName("changes");
        value(copy.changes().stream()
                .map(it -> Arrays.asList(it.key(), it.value()))
                .toList());
        json.writeEndObject();
    }

    private void begin(long time, @Nullable String host, String kind, String text) throws IOException {
        json.writeStartObject();
        field("time", time);
        field("lane", lanes.of(host));
        field("kind", kind);
        field("text", cut(text, LONGEST_TEXT));
    }

    private void text(String name, String text) throws IOException {
        field(name, text.isEmpty() ? null : cut(text, LONGEST_DETAIL));
    }

    /** Writes a scalar, bytes, or a list of those or of lists. */
    private void field(String name, @Nullable Object value) throws IOException {
        if (value != null && !(value instanceof List<?> list && list.isEmpty())) {
            json.writeFieldName(name);
            value(value);
        }
    }

    private void value(@Nullable Object value) throws IOException {
        if (value instanceof List<?> list) {
            json.writeStartArray();
            for (Object item : list) {
                value(item);
            }
            json.writeEndArray();
        } else {
            json.writeObject(value);
        }
    }

    private static String word(Enum<?> constant) {
        return constant.name().toLowerCase(Locale.ROOT).replace('_', ' ');
    }

    /** Escapes {@code <} in JSON, so that no text of a run can end the script element that holds it. */
    private static final class ScriptEscapes extends CharacterEscapes {
        private static final long serialVersionUID = 1;

        @Override
        public int[] getEscapeCodesForAscii() {
            int[] codes = standardAsciiEscapesForJSON();
            codes['<'] = ESCAPE_STANDARD;
            return codes;
        }

        @Override
        public @Nullable SerializableString getEscapeSequence(int character) {
            return null;
        }
    }
}
