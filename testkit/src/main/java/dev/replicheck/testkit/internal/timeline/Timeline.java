package dev.replicheck.testkit.internal.timeline;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.replicheck.runtime.internal.document.AtomicFile;
import dev.replicheck.testkit.internal.recording.RecordedRun;
import java.io.BufferedWriter;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStreamWriter;
import java.io.Writer;
import java.nio.file.Path;
import java.util.List;
import java.util.Objects;

/** The timeline of a run that ended in a failure at a virtual time. */
public record Timeline(RecordedRun run, long failedAt, String title, String subtitle, Throwable failure) {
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
            TimelineJson.write(this, out);
            out.write(page.substring(page.indexOf(slot) + slot.length()));
            out.flush();
        });
    }

    private static String resource(String name) throws IOException {
        try (InputStream in = Timeline.class.getResourceAsStream(name)) {
            return new String(Objects.requireNonNull(in, name).readAllBytes(), UTF_8);
        }
    }
}
