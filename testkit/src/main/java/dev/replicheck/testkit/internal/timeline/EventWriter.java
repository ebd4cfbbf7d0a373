package dev.replicheck.testkit.internal.timeline;

import com.fasterxml.jackson.core.JsonGenerator;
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
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Writes trace events as the objects that {@code run.js} reads. A message or a fault is one object with an end. */
final class EventWriter {
    private static final int LONGEST_TEXT = 300;
    private static final int LONGEST_DETAIL = 8_000;
    private static final int LONGEST_FAILURE = 100_000;

    /** A stack frame, of which the file and line are enough. */
    private static final Pattern FRAME = Pattern.compile("\n {4}at \\S+\\((\\S+:\\d+)\\)");

    private final JsonGenerator json;
    private final Lanes lanes;
    private final RecordedRun run;
    private final Map<Long, Long> faultEnds = new HashMap<>();

    EventWriter(JsonGenerator json, RecordedRun run, Lanes lanes) {
        this.json = json;
        this.lanes = lanes;
        this.run = run;
        for (TraceEvent event : run.events()) {
            if (event instanceof TraceEvent.FaultEnded ended) {
                faultEnds.put(ended.fault(), ended.time());
            }
        }
    }

    /** Writes those of the events that the page shows, and returns how many that was. */
    int write(List<? extends TraceEvent> events) throws IOException {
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

    void writeFailure(long time, String headline, Throwable failure) throws IOException {
        Dispute dispute = Dispute.behind(failure, run.events());
        List<String> nodes = dispute == null ? List.of() : dispute.nodes();
        begin(time, nodes.isEmpty() ? null : nodes.get(0), "failure", headline);
        String message = FRAME.matcher(Failure.of(failure, time).message()).replaceAll("\nat $1");
        json.writeStringField("detail", cut(message, LONGEST_FAILURE));
        writeUnlessEmpty("story", Story.of(run, failure));
        if (failure instanceof CheckFailure check) {
            json.writeNumberField("waited", check.waited());
        }
        if (dispute != null) {
            writeTexts("entities", List.of(dispute.entity()));
            writeTexts("keys", dispute.keys());
            writeLanes(nodes);
        }
        json.writeEndObject();
    }

    void writeOperation(RecordedHistory.Bar bar) throws IOException {
        begin(bar.called().time(), bar.client(), "operation", bar.text());
        json.writeNumberField("called", bar.called().position());
        if (bar.returned() != null) {
            json.writeNumberField("end", bar.returned().time());
            json.writeNumberField("returned", bar.returned().position());
        }
        if (bar.answer() != null) {
            json.writeStringField("answer", cut(bar.answer(), LONGEST_TEXT));
        }
        json.writeStringField("outcome", word(bar.end()));
        json.writeBooleanField("culprit", bar.culprit());
        writeTexts("keys", bar.key() == null ? List.of() : List.of(bar.key()));
        json.writeEndObject();
    }

    void writeTexts(String name, List<String> texts) throws IOException {
        if (!texts.isEmpty()) {
            json.writeFieldName(name);
            json.writeArray(texts.toArray(String[]::new), 0, texts.size());
        }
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
        json.writeNumberField("to", lanes.of(sent.to()));
        json.writeStringField("fate", word(message.fate()));
        if (message.fate() != SentMessage.Fate.IN_FLIGHT) {
            json.writeNumberField("end", message.end());
        }
        if (message.arrival().isPresent()) {
            json.writeNumberField("arrival", message.arrival().getAsLong());
        }
        if (message.isBackground()) {
            json.writeBooleanField("background", true);
        }
        String detail = message.detail();
        writeUnlessEmpty("why", message.why());
        writeUnlessEmpty("framing", message.framing());
        writeUnlessEmpty("detail", detail);
        if (detail.isEmpty()) {
            json.writeNumberField("size", message.length());
            json.writeFieldName("bytes");
            json.writeBinary(sent.bytes());
        }
        writeTexts("entities", message.entities());
        writeTexts("keys", message.keys());
    }

    private void writeFault(TraceEvent.FaultStarted fault) throws IOException {
        begin(fault.time(), fault.hosts().isEmpty() ? null : fault.hosts().get(0), "fault", fault.text());
        Long end = faultEnds.get(fault.fault());
        if (end != null) {
            json.writeNumberField("end", end);
        }
        writeLanes(fault.hosts());
    }

    private void writeLanes(List<String> hosts) throws IOException {
        if (!hosts.isEmpty()) {
            json.writeFieldName("lanes");
            json.writeArray(hosts.stream().mapToInt(lanes::of).toArray(), 0, hosts.size());
        }
    }

    private void writeNote(TraceEvent.Note note) throws IOException {
        begin(note.time(), note.host(), note.kind(), note.text());
        writeTexts("entities", note.entity() == null ? List.of() : List.of(note.entity()));
        if (note.attachment() instanceof CopyNote copy) {
            writeCopy(copy);
            return;
        }
        if (note.attachment() instanceof StepNote step) {
            json.writeStringField("source", step.source());
        }
        writeTexts("keys", note.key() == null ? List.of() : List.of(note.key()));
        String overflow = note.text().length() > LONGEST_TEXT ? note.text() : "";
        writeUnlessEmpty("detail", note.attachment() instanceof String detail ? detail : overflow);
    }

    private void writeCopy(CopyNote copy) throws IOException {
        if (copy.changes().size() > 1) {
            writeUnlessEmpty(
                    "detail", copy.changes().stream().map(Object::toString).collect(Collectors.joining("\n")));
        }
        json.writeObjectFieldStart("copy");
        json.writeStringField("role", word(copy.role()));
        writeUnlessEmpty("version", copy.version() == null ? "" : copy.version().toString());
        writeTexts("hidden", copy.hidden());
        json.writeArrayFieldStart("changes");
        for (CopyNote.KeyChange change : copy.changes()) {
            json.writeStartArray();
            json.writeString(change.key());
            json.writeString(change.value());
            json.writeEndArray();
        }
        json.writeEndArray();
        json.writeEndObject();
    }

    private void begin(long time, @Nullable String host, String kind, String text) throws IOException {
        json.writeStartObject();
        json.writeNumberField("time", time);
        json.writeNumberField("lane", lanes.of(host));
        json.writeStringField("kind", kind);
        json.writeStringField("text", cut(text, LONGEST_TEXT));
    }

    private void writeUnlessEmpty(String name, String text) throws IOException {
        if (!text.isEmpty()) {
            json.writeStringField(name, cut(text, LONGEST_DETAIL));
        }
    }

    private static String cut(String text, int length) {
        return text.length() <= length ? text : text.substring(0, length) + "...";
    }

    private static String word(Enum<?> constant) {
        return constant.name().toLowerCase(Locale.ROOT).replace('_', ' ');
    }
}
