package dev.replicheck.testkit.internal.timeline;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonGenerator;
import dev.replicheck.simnet.internal.trace.TraceEvent;
import dev.replicheck.testkit.internal.story.Dispute;
import dev.replicheck.testkit.internal.story.Journeys;
import dev.replicheck.testkit.internal.story.Story;
import java.io.IOException;
import java.io.InputStream;
import java.io.Writer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.List;
import java.util.Objects;
import java.util.stream.Collectors;

/** The timeline of one failed run. */
public final class Timeline {
    /** The page shows the last of a run's events, up to this many. Earlier changes of state are kept as well. */
    static final int MOST_EVENTS = 250_000;

    private static final List<String> SCRIPTS =
            List.of("run.js", "scale.js", "painter.js", "chart.js", "list.js", "inspector.js", "page.js");

    private final Journeys journeys;
    private final long failedAt;
    private final String title;
    private final String subtitle;
    private final Throwable failure;

    private Timeline(Journeys journeys, long failedAt, String title, String subtitle, Throwable failure) {
        this.journeys = journeys;
        this.failedAt = failedAt;
        this.title = title;
        this.subtitle = subtitle;
        this.failure = failure;
    }

    /** The timeline of a recorded trace that ended in a failure at a virtual time. */
    public static Timeline of(Journeys journeys, long failedAt, String title, String subtitle, Throwable failure) {
        return new Timeline(journeys, failedAt, title, subtitle, failure);
    }

    /** Writes the page, whole or not at all. */
    public void writeTo(Path file) throws IOException {
        writeTo(file, MOST_EVENTS);
    }

    void writeTo(Path file, int mostEvents) throws IOException {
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
                writeData(out, mostEvents);
                out.write(page.substring(page.indexOf(slot) + slot.length()));
            }
            Files.move(draft, file, StandardCopyOption.ATOMIC_MOVE);
        } finally {
            Files.deleteIfExists(draft);
        }
    }

    private void writeData(Writer out, int mostEvents) throws IOException {
        String message = Objects.requireNonNullElse(failure.getMessage(), failure.toString())
                .strip();
        String headline = message.lines().findFirst().orElse(failure.toString()).replaceFirst(":$", "");
        String detail =
                message.lines().skip(1).collect(Collectors.joining("\n")).stripIndent() + "\n\n"
                        + Story.of(journeys, failure);
        List<TraceEvent> events = journeys.events();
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
            EventWriter writer = new EventWriter(json, journeys, lanes);
            int omitted = writer.writeLast(mostEvents);
            long lastTime = events.isEmpty() ? 0 : events.get(events.size() - 1).time();
            writer.writeFailure(
                    Math.max(failedAt, lastTime), headline, detail.strip(), Dispute.behind(failure, events));
            json.writeEndArray();
            json.writeNumberField("omitted", omitted);
            writer.writeTexts("lanes", lanes.names());
            json.writeEndObject();
        }
    }

    private static String resource(String name) throws IOException {
        try (InputStream in = Timeline.class.getResourceAsStream(name)) {
            return new String(Objects.requireNonNull(in, name).readAllBytes(), UTF_8);
        }
    }
}
