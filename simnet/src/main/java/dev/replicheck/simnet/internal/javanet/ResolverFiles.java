package dev.replicheck.simnet.internal.javanet;

import dev.replicheck.simnet.internal.agent.Hook;
import dev.replicheck.simnet.internal.agent.JdkAccess;
import dev.replicheck.simnet.internal.program.ProgramThread;
import java.io.File;
import java.io.FileInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.lang.invoke.MethodHandle;
import java.nio.channels.SeekableByteChannel;
import java.nio.file.Files;
import java.nio.file.OpenOption;
import java.nio.file.Path;

/**
 * A host's {@code /etc/hosts} and {@code /etc/resolv.conf}, which are the same on every machine. They send a library's
 * own resolver to the {@link NameServer}, which also knows hosts that are added later.
 */
public final class ResolverFiles {
    private static final String HOSTS = "/etc/hosts";
    private static final String RESOLVERS = "/etc/resolv.conf";

    private ResolverFiles() {}

    /** Real files, since a {@link FileInputStream} needs one. */
    private static final class StandIns {
        static final Path FOR_HOSTS = write("127.0.0.1 localhost\n");
        static final Path FOR_RESOLVERS = write("nameserver " + NameServer.ADDRESS + "\n");
        static final MethodHandle OPEN = JdkAccess.method(FileInputStream.class, "open0", void.class, String.class);

        private static Path write(String text) {
            try {
                return ProgramThread.outside(() -> {
                    Path file = Files.writeString(Files.createTempFile("replicheck-resolver", ".conf"), text);
                    file.toFile().deleteOnExit();
                    return file;
                });
            } catch (IOException e) {
                throw new UncheckedIOException(e);
            }
        }

        static Path of(String name) {
            return name.equals(HOSTS) ? FOR_HOSTS : FOR_RESOLVERS;
        }
    }

    private static boolean isOne(String name) {
        return name.equals(HOSTS) || name.equals(RESOLVERS);
    }

    public static boolean isOne(File file) {
        return isOne(file.getPath());
    }

    public static boolean isOne(FileInputStream stream, String name) {
        return isOne(name);
    }

    public static boolean isOne(Path path, OpenOption[] options) {
        return isOne(path.toString());
    }

    @Hook(value = "java.io.File#exists", when = "isOne")
    @Hook(value = "java.io.File#isFile", when = "isOne")
    @Hook(value = "java.io.File#canRead", when = "isOne")
    public static boolean exists(File file) {
        return true;
    }

    @Hook(value = "java.io.FileInputStream#open", when = "isOne")
    public static void open(FileInputStream stream, String name) {
        JdkAccess.call(StandIns.OPEN, stream, StandIns.of(name).toString());
    }

    @Hook(value = "java.nio.file.Files#newInputStream", when = "isOne")
    public static InputStream newInputStream(Path path, OpenOption[] options) throws IOException {
        return ProgramThread.outside(() -> Files.newInputStream(StandIns.of(path.toString()), options));
    }

    @Hook(value = "java.nio.file.Files#newByteChannel", when = "isOne")
    public static SeekableByteChannel newByteChannel(Path path, OpenOption[] options) throws IOException {
        return ProgramThread.outside(() -> Files.newByteChannel(StandIns.of(path.toString())));
    }
}
