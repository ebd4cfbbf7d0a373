package dev.replicheck.simnet.internal.javafile;

import dev.replicheck.simnet.internal.program.ProgramThread;
import dev.replicheck.simnet.internal.program.SimProcess;
import java.io.IOException;
import java.io.OutputStream;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The few files under {@code /dev} that programs open. */
final class Device extends OpenFile {
    private final boolean random;
    private final OutputStream sink;

    private Device(SimProcess process, boolean random, OutputStream sink) {
        super(ProcessFiles.of(process), 0, null, List.of());
        this.random = random;
        this.sink = sink;
    }

    static @Nullable Device named(String name, SimProcess process) {
        return switch (name) {
            case "/dev/null" -> new Device(process, false, OutputStream.nullOutputStream());
            case "/dev/random", "/dev/urandom" -> new Device(process, true, OutputStream.nullOutputStream());
            case "/dev/stdout", "/dev/stderr" -> new Device(process, false, process.output());
            default -> null;
        };
    }

    @Override
    byte[] read(long offset, int length) {
        byte[] bytes = new byte[random ? length : 0];
        ProgramThread.require().random().nextBytes(bytes);
        return bytes;
    }

    @Override
    int write(long offset, byte[] bytes) throws IOException {
        sink.write(bytes);
        return bytes.length;
    }

    @Override
    void force() {}
}
