package dev.replicheck.simnet.internal.javafile;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.replicheck.simnet.internal.agent.Hook;
import dev.replicheck.simnet.internal.disk.DiskError;
import dev.replicheck.simnet.internal.program.ProgramThread;
import java.io.IOException;
import java.nio.file.StandardOpenOption;
import java.util.Objects;

/** The system calls beneath {@code java.nio.file} on Linux and macOS. Each path is the JDK's own {@code UnixPath}. */
public final class PathCalls {
    private static final String UNIX = "sun.nio.fs.UnixNativeDispatcher";
    private static final int EXECUTE = 1;

    private PathCalls() {}

    @Hook(value = UNIX + "#open", when = "opensOnDisk", optional = true)
    public static int open(Object path, int flags, int mode) throws IOException {
        return call(files -> files.open(nameOf(path), UnixStructures.options(flags), mode));
    }

    @Hook(value = UNIX + "#close", when = "isOurs", optional = true)
    public static void close(int number) throws IOException {
        run(files -> files.close(number));
    }

    @Hook(value = UNIX + "#stat", when = "isOnDisk", optional = true)
    public static void stat(Object path, Object result) throws IOException {
        run(files -> UnixStructures.describe(files.tree(), files.find(nameOf(path), true), result));
    }

    @Hook(value = UNIX + "#lstat", when = "isOnDisk", optional = true)
    public static void statOfLink(Object path, Object result) throws IOException {
        run(files -> UnixStructures.describe(files.tree(), files.find(nameOf(path), false), result));
    }

    @Hook(value = UNIX + "#stat2", when = "isOnDisk", optional = true)
    public static int tryStat(Object path, Object result) throws IOException {
        return errno(files -> UnixStructures.describe(files.tree(), files.find(nameOf(path), true), result));
    }

    @Hook(value = UNIX + "#stat", when = "isOnDisk", optional = true)
    public static int modeOrZero(Object path) throws IOException {
        try {
            return ProcessFiles.call(files -> UnixStructures.mode(files.find(nameOf(path), true)));
        } catch (DiskError e) {
            return 0;
        }
    }

    @Hook(value = UNIX + "#exists", when = "isOnDisk", optional = true)
    public static boolean exists(Object path) throws IOException {
        return modeOrZero(path) != 0;
    }

    @Hook(value = UNIX + "#access", when = "isOnDisk", optional = true)
    public static int access(Object path, int wanted) throws IOException {
        ProcessFiles.Action check = files -> {
            if (!FileCalls.isExecutable(files.find(nameOf(path), true)) && (wanted & EXECUTE) != 0) {
                throw new DiskError(DiskError.Errno.EACCES);
            }
        };
        if (ProgramThread.outside(() -> UnixStructures.ACCESS_THROWS)) {
            run(check);
            return 0;
        }
        return errno(check);
    }

    @Hook(value = UNIX + "#realpath", when = "isOnDisk", optional = true)
    public static byte[] realPath(Object path) throws IOException {
        return call(files -> files.find(nameOf(path), true).toString().getBytes(UTF_8));
    }

    @Hook(value = UNIX + "#readlink", when = "isOnDisk", optional = true)
    public static byte[] readLink(Object path) throws IOException {
        return call(files -> {
            String target = files.tree().targetOfLink(files.find(nameOf(path), false));
            if (target == null) {
                throw new DiskError(DiskError.Errno.EINVAL);
            }
            return target.getBytes(UTF_8);
        });
    }

    @Hook(value = UNIX + "#mkdir", optional = true)
    public static void createFolder(Object path, int mode) throws IOException {
        run(files -> files.tree().createFolder(files.place(nameOf(path), false), mode));
    }

    @Hook(value = UNIX + "#symlink", optional = true)
    public static void createSymbolicLink(byte[] target, Object path) throws IOException {
        run(files -> files.tree().createSymbolicLink(files.place(nameOf(path), false), new String(target, UTF_8)));
    }

    @Hook(value = UNIX + "#link", optional = true)
    public static void link(Object existing, Object path) throws IOException {
        run(files -> files.tree().link(files.place(nameOf(existing), false), files.place(nameOf(path), false)));
    }

    @Hook(value = UNIX + "#unlink", optional = true)
    public static void deleteFile(Object path) throws IOException {
        run(files -> files.tree().delete(files.removable(nameOf(path)), false));
    }

    @Hook(value = UNIX + "#rmdir", optional = true)
    public static void deleteFolder(Object path) throws IOException {
        run(files -> files.tree().delete(files.removable(nameOf(path)), true));
    }

    @Hook(value = UNIX + "#rename", optional = true)
    public static void rename(Object from, Object to) throws IOException {
        run(files -> files.rename(nameOf(from), nameOf(to)));
    }

    /** The JDK's own code would describe the thread's last real error. */
    @Hook(value = "sun.nio.fs.UnixException#errorString", at = Hook.At.AFTER, optional = true)
    public static String describe(String real, Object failure) {
        return ProgramThread.outside(() -> Objects.requireNonNullElse(UnixStructures.textOf(failure), real));
    }

    static String nameOf(Object path) {
        return path.toString().isEmpty() ? "." : path.toString();
    }

    private static <T> T call(ProcessFiles.Call<T> call) throws IOException {
        return ProcessFiles.call(files -> {
            try {
                return call.on(files);
            } catch (DiskError e) {
                throw UnixStructures.raise(e);
            }
        });
    }

    private static void run(ProcessFiles.Action action) throws IOException {
        call(files -> {
            action.on(files);
            return files;
        });
    }

    private static int errno(ProcessFiles.Action action) throws IOException {
        return ProcessFiles.call(files -> {
            try {
                action.on(files);
                return 0;
            } catch (DiskError e) {
                return UnixStructures.errno(e);
            }
        });
    }

    public static boolean opensOnDisk(Object path, int flags) {
        return isOnDisk(path)
                || ProgramThread.outside(() -> UnixStructures.options(flags).contains(StandardOpenOption.WRITE));
    }

    public static boolean isOurs(int number) {
        return ProcessFiles.isSimulated(number);
    }

    public static boolean isOnDisk(Object path) {
        return ProcessFiles.isOnDisk(nameOf(path));
    }
}
