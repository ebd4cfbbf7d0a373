package dev.replicheck.testkit.internal.recording;

import dev.replicheck.simnet.internal.trace.Description;
import dev.replicheck.simnet.internal.trace.Trace;
import dev.replicheck.simnet.internal.trace.TraceEvent;
import dev.replicheck.testkit.internal.plan.PlanSource;
import dev.replicheck.testkit.internal.plan.Times;
import java.io.BufferedInputStream;
import java.io.BufferedOutputStream;
import java.io.DataInputStream;
import java.io.DataOutputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.channels.Channels;
import java.nio.channels.SeekableByteChannel;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.StandardOpenOption;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.zip.Deflater;
import java.util.zip.DeflaterOutputStream;
import java.util.zip.InflaterInputStream;
import org.jspecify.annotations.Nullable;

/**
 * Every event of a run in words, by which two runs are compared. They may part anywhere, so nothing can be left out:
 * the lines go to a compressed temporary file, which is gone once this object is, or the JVM.
 */
public final class Transcript {
    /** An event in words. */
    public record Line(long time, String host, String text) {
        @Override
        public String toString() {
            return String.format(Locale.ROOT, "%d.%09ds  %s  %s", time / Times.SECOND, time % Times.SECOND, host, text);
        }
    }

    /**
     * Where two runs part.
     *
     * @param index how many lines they share
     * @param before the last of those
     * @param left the first line that differs, and some that follow it; likewise {@code right}
     */
    public record Difference(long index, @Nullable Line before, List<Line> left, List<Line> right) {}

    private static final int MOST_LINES_AFTER = 1_000;
    private static final int MOST_CHARACTERS_AFTER = 1_000_000;

    private final SeekableByteChannel file;
    private final DeflaterOutputStream compressed;
    private final DataOutputStream out;
    private long lines;

    Transcript() {
        try {
            file = Files.newByteChannel(
                    Files.createTempFile("replicheck", ".transcript"),
                    StandardOpenOption.READ,
                    StandardOpenOption.WRITE,
                    StandardOpenOption.DELETE_ON_CLOSE);
        } catch (IOException e) {
            throw failed(e);
        }
        compressed = new DeflaterOutputStream(Channels.newOutputStream(file), new Deflater(Deflater.BEST_SPEED), 8192);
        out = new DataOutputStream(new BufferedOutputStream(compressed));
    }

    /** The first difference from another run, or null if the two read the same. */
    public @Nullable Difference firstDifference(Transcript other) {
        try {
            DataInputStream left = reopen();
            DataInputStream right = other.reopen();
            Line before = null;
            for (long index = 0; index < Math.min(lines, other.lines); index++) {
                Line a = read(left);
                Line b = read(right);
                if (!a.equals(b)) {
                    return new Difference(
                            index, before, readOn(a, left, lines - index), readOn(b, right, other.lines - index));
                }
                before = a;
            }
            return null;
        } catch (IOException e) {
            throw failed(e);
        }
    }

    void add(TraceEvent event, Trace trace) {
        // These only say more of a message whose reading has a line.
        if (!(event instanceof TraceEvent.Arrived || event instanceof TraceEvent.Reframed)) {
            write(lineOf(event, trace));
        }
    }

    void end(long time, String verdict) {
        write(new Line(time, "the test", verdict));
        try {
            out.flush();
            compressed.finish();
        } catch (IOException e) {
            throw failed(e);
        }
    }

    private void write(Line line) {
        try {
            byte[] text = line.text().getBytes(StandardCharsets.UTF_8);
            out.writeLong(line.time());
            out.writeUTF(line.host());
            out.writeInt(text.length);
            out.write(text);
            lines++;
        } catch (IOException e) {
            throw failed(e);
        }
    }

    private DataInputStream reopen() throws IOException {
        return new DataInputStream(
                new BufferedInputStream(new InflaterInputStream(Channels.newInputStream(file.position(0)))));
    }

    private static Line read(DataInputStream in) throws IOException {
        return new Line(in.readLong(), in.readUTF(), new String(in.readNBytes(in.readInt()), StandardCharsets.UTF_8));
    }

    private static List<Line> readOn(Line first, DataInputStream in, long left) throws IOException {
        List<Line> following = new ArrayList<>(List.of(first));
        long characters = 0;
        while (following.size() < Math.min(left, MOST_LINES_AFTER) && characters < MOST_CHARACTERS_AFTER) {
            Line line = read(in);
            following.add(line);
            characters += line.text().length();
        }
        return following;
    }

    private static UncheckedIOException failed(IOException cause) {
        return new UncheckedIOException("Two runs could not be compared in the folder java.io.tmpdir", cause);
    }

    private static Line lineOf(TraceEvent event, Trace trace) {
        long time = event.time();
        if (event instanceof TraceEvent.Sent sent) {
            Description description = trace.describe(sent);
            String payload = trace.hashesPayloads() ? " " + payload(sent.bytes(), description) : "";
            return new Line(
                    time,
                    sent.from(),
                    ("sends " + sent.to() + " " + description.name() + " " + description.detail())
                                    .strip()
                                    .replace("\n", ", ")
                            + payload);
        }
        if (event instanceof TraceEvent.Delivered it) {
            return new Line(time, it.host(), "receives message " + it.message());
        }
        if (event instanceof TraceEvent.TimerFired it) {
            return new Line(time, it.host(), "runs " + it.label());
        }
        if (event instanceof TraceEvent.Note it) {
            return new Line(time, Objects.requireNonNullElse(it.host(), "the test"), it.text());
        }
        if (event instanceof TraceEvent.Opened it) {
            return new Line(time, it.server(), "accepts a connection from " + it.client());
        }
        if (event instanceof TraceEvent.Closed it) {
            return new Line(time, it.host(), "loses its connection to " + it.peer() + ": " + it.reason());
        }
        return new Line(
                time, "the network", event instanceof TraceEvent.FaultStarted it ? it.text() : event.toString());
    }

    private static String payload(byte[] bytes, Description description) {
        if (description.attachment() instanceof MessageContent content && content.confidential()) {
            return "#" + Integer.toHexString(Arrays.hashCode(bytes));
        }
        String text = new String(bytes, StandardCharsets.ISO_8859_1);
        return text.chars().allMatch(c -> c == '\n' || c == '\r' || (c >= ' ' && c <= '~'))
                ? PlanSource.quote(text)
                : "0x" + HexFormat.of().formatHex(bytes);
    }
}
