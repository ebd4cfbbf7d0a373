package dev.replicheck.simnet.internal.program;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.replicheck.simnet.internal.scheduler.Machine;
import dev.replicheck.simnet.internal.trace.Trace;
import java.io.ByteArrayOutputStream;
import java.util.function.Consumer;
import java.util.regex.Pattern;

/** What a program has printed, over all its boots. Each line goes into the trace. */
public final class Output {
    /** The kind of the trace's notes on lines. Their key is the name of the thread that ended the line. */
    public static final String NOTE = "output";

    static final int MOST_BYTES = 64 << 20;

    /** What the JVM makes up, and may make differently in a second run: stack frames, addresses, real hashes. */
    private static final Pattern UNSTABLE =
            Pattern.compile("^\\s+(at |\\.\\.\\. ).*|@\\p{XDigit}+|\\$\\$Lambda\\S*|\\$Proxy\\d+|0x\\p{XDigit}{8,}");

    private final Machine machine;
    private final ByteArrayOutputStream all = new ByteArrayOutputStream();
    private final ByteArrayOutputStream line = new ByteArrayOutputStream();
    private Consumer<String> listeners = text -> {};

    Output(Machine machine) {
        this.machine = machine;
    }

    void listen(Consumer<String> listener) {
        listeners = listeners.andThen(listener);
    }

    int size() {
        return all.size();
    }

    void write(byte[] bytes, int offset, int length) {
        all.write(bytes, offset, length);
        int from = offset;
        for (int i = offset; i < offset + length; i++) {
            if (bytes[i] == '\n') {
                line.write(bytes, from, i - from);
                from = i + 1;
                endLine();
            }
        }
        line.write(bytes, from, offset + length - from);
    }

    /** At the end of a process. */
    void flush() {
        if (line.size() > 0) {
            endLine();
        }
    }

    private void endLine() {
        String text = line.toString(UTF_8).stripTrailing();
        line.reset();
        Trace trace = machine.scheduler().trace();
        String stable = UNSTABLE.matcher(text).replaceAll("");
        if (!stable.isEmpty()) {
            trace.mix(stable);
        }
        ProgramThread thread = ProgramThread.of(Thread.currentThread());
        trace.note(machine.name(), NOTE, null, thread == null ? null : thread.name(), text, null);
        listeners.accept(text);
    }

    @Override
    public String toString() {
        return all.toString(UTF_8);
    }
}
