package dev.replicheck.simnet.internal.javafile;

import static dev.replicheck.simnet.internal.agent.Hook.At.CALL;
import static dev.replicheck.simnet.internal.agent.Hook.EVERYWHERE;
import static java.nio.file.StandardOpenOption.APPEND;
import static java.nio.file.StandardOpenOption.CREATE;
import static java.nio.file.StandardOpenOption.SYNC;
import static java.nio.file.StandardOpenOption.TRUNCATE_EXISTING;
import static java.nio.file.StandardOpenOption.WRITE;

import dev.replicheck.simnet.internal.agent.Hook;
import dev.replicheck.simnet.internal.agent.JdkAccess;
import dev.replicheck.simnet.internal.disk.DiskError;
import dev.replicheck.simnet.internal.javanet.JdkInternals;
import dev.replicheck.simnet.internal.program.ProgramThread;
import java.io.FileDescriptor;
import java.io.FileInputStream;
import java.io.FileNotFoundException;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.RandomAccessFile;
import java.lang.invoke.MethodHandle;
import java.lang.invoke.VarHandle;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.nio.file.Files;
import java.nio.file.OpenOption;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;

/** The system calls beneath {@link FileInputStream}, {@link FileOutputStream} and {@link RandomAccessFile}. */
public final class StreamCalls {
    private static final String IN = "java.io.FileInputStream";
    private static final String OUT = "java.io.FileOutputStream";
    private static final String RANDOM = "java.io.RandomAccessFile";
    private static final String HANDLE = "java.io.FileDescriptor";
    private static final String ZIP = "java.util.zip.";
    private static final MethodHandle SET_NUMBER = JdkAccess.method(FileDescriptor.class, "set", void.class, int.class);
    private static final VarHandle APPENDS = JdkAccess.field(FileDescriptor.class, "append", boolean.class);

    // The bits of RandomAccessFile's mode.
    private static final int READ_WRITE = 2;
    private static final int SYNCHRONOUS = 4 | 8;

    private StreamCalls() {}

    @Hook(value = IN + "#open", when = "readsOnDisk")
    public static void open(FileInputStream stream, String name) throws IOException {
        open(stream.getFD(), name, List.of());
    }

    @Hook(value = OUT + "#open", when = "writesOnDisk")
    public static void open(FileOutputStream stream, String name, boolean append) throws IOException {
        open(stream.getFD(), name, List.of(WRITE, CREATE, append ? APPEND : TRUNCATE_EXISTING));
        APPENDS.set(stream.getFD(), append);
    }

    @Hook(value = RANDOM + "#open", when = "opensOnDisk")
    public static void open(RandomAccessFile file, String name, int mode) throws IOException {
        requireNoNativeMethodOverridden(file.getClass());
        List<OpenOption> writing = (mode & SYNCHRONOUS) == 0 ? List.of(WRITE, CREATE) : List.of(WRITE, CREATE, SYNC);
        open(file.getFD(), name, (mode & READ_WRITE) == 0 ? List.of() : writing);
    }

    private static void open(FileDescriptor handle, String name, List<OpenOption> options) throws IOException {
        try {
            JdkInternals.setNumber(handle, ProcessFiles.call(files -> {
                if (name.isEmpty()) {
                    throw new DiskError(DiskError.Errno.ENOENT);
                }
                int number = files.open(name, options, 0666);
                if (!name.startsWith("/dev/") && Files.isDirectory(files.find(name, true))) {
                    files.close(number);
                    throw new DiskError(DiskError.Errno.EISDIR);
                }
                return number;
            }));
        } catch (DiskError e) {
            throw new FileNotFoundException(name + " (" + e.getMessage() + ")");
        }
    }

    /** Native methods are hooked where they are called, which cannot be done for a call on {@code super}. */
    private static void requireNoNativeMethodOverridden(Class<?> type) {
        if (type == RandomAccessFile.class) {
            return;
        }
        for (Method own : type.getMethods()) {
            for (Method inherited : RandomAccessFile.class.getMethods()) {
                if (Modifier.isNative(inherited.getModifiers())
                        && inherited.getDeclaringClass() == RandomAccessFile.class
                        && own.getName().equals(inherited.getName())
                        && Arrays.equals(own.getParameterTypes(), inherited.getParameterTypes())
                        && !own.equals(inherited)) {
                    throw ProgramThread.require()
                            .escape("new " + type.getName() + ", whose " + own.getName()
                                    + "() overrides a native method of RandomAccessFile");
                }
            }
        }
    }

    @Hook(value = IN + "#read0", at = CALL, within = IN, when = "isOurs")
    @Hook(value = RANDOM + "#read0", at = CALL, within = RANDOM, when = "isOurs")
    public static int read(Object stream) throws IOException {
        byte[] bytes = fileOf(stream).read(OpenFile.HERE, 1);
        return bytes.length == 0 ? -1 : bytes[0] & 0xff;
    }

    @Hook(value = IN + "#readBytes", at = CALL, within = IN, when = "isOurs")
    @Hook(value = RANDOM + "#readBytes", at = CALL, within = RANDOM, when = "isOurs")
    public static int read(Object stream, byte[] into, int offset, int length) throws IOException {
        Objects.checkFromIndexSize(offset, length, into.length);
        byte[] bytes = fileOf(stream).read(OpenFile.HERE, length);
        System.arraycopy(bytes, 0, into, offset, bytes.length);
        return bytes.length == 0 && length > 0 ? -1 : bytes.length;
    }

    @Hook(value = RANDOM + "#write0", at = CALL, within = RANDOM, when = "isOurs")
    public static void write(Object stream, int value) throws IOException {
        write(stream, new byte[] {(byte) value}, 0, 1);
    }

    @Hook(value = OUT + "#write", at = CALL, within = OUT, when = "isOurs")
    public static void write(Object stream, int value, boolean append) throws IOException {
        write(stream, value);
    }

    @Hook(value = OUT + "#writeBytes", at = CALL, within = OUT, when = "isOurs", ignoresRest = true)
    @Hook(value = RANDOM + "#writeBytes", at = CALL, within = RANDOM, when = "isOurs")
    public static void write(Object stream, byte[] bytes, int offset, int length) throws IOException {
        Objects.checkFromIndexSize(offset, length, bytes.length);
        if (isStandard(handleOf(stream))) {
            ProgramThread.require().process().output().write(bytes, offset, length);
            return;
        }
        for (int done = 0; done < length; ) {
            done += fileOf(stream).write(OpenFile.HERE, Arrays.copyOfRange(bytes, offset + done, offset + length));
        }
    }

    @Hook(value = IN + "#length0", at = CALL, within = IN, when = "isOurs")
    @Hook(value = RANDOM + "#length0", at = CALL, within = RANDOM, when = "isOurs", optional = true)
    @Hook(
            value = RANDOM + "#length",
            at = CALL,
            within = {EVERYWHERE, ZIP},
            when = "isOurs",
            until = 18)
    public static long length(Object stream) throws IOException {
        return fileOf(stream).size();
    }

    @Hook(value = RANDOM + "#setLength0", at = CALL, within = RANDOM, when = "isOurs", optional = true)
    @Hook(value = RANDOM + "#setLength", at = CALL, within = EVERYWHERE, when = "isOurs", until = 18)
    public static void setLength(Object stream, long length) throws IOException {
        OpenFile file = fileOf(stream);
        file.resize(length);
        file.position = Math.min(file.position, length);
    }

    @Hook(value = IN + "#position0", at = CALL, within = IN, when = "isOurs")
    @Hook(
            value = RANDOM + "#getFilePointer",
            at = CALL,
            within = {EVERYWHERE, ZIP},
            when = "isOurs")
    public static long position(Object stream) throws IOException {
        return fileOf(stream).position;
    }

    @Hook(value = RANDOM + "#seek0", at = CALL, within = RANDOM, when = "isOurs")
    public static void seek(Object stream, long position) throws IOException {
        fileOf(stream).position = position;
    }

    @Hook(value = IN + "#skip0", at = CALL, within = IN, when = "isOurs")
    public static long skip(Object stream, long count) throws IOException {
        if (position(stream) + count < 0) {
            throw new DiskError(DiskError.Errno.EINVAL);
        }
        fileOf(stream).position += count;
        return count;
    }

    @Hook(value = IN + "#available0", at = CALL, within = IN, when = "isOurs")
    public static int available(Object stream) throws IOException {
        return fileOf(stream).available();
    }

    @Hook(value = IN + "#isRegularFile0", at = CALL, within = IN, when = "isOurs", optional = true)
    public static boolean isRegularFile(Object stream, FileDescriptor handle) throws IOException {
        return !(fileOf(stream) instanceof Device);
    }

    @Hook(value = HANDLE + "#sync0", at = CALL, within = HANDLE, when = "isOurs", optional = true)
    @Hook(value = HANDLE + "#sync", at = CALL, within = EVERYWHERE, when = "isOurs")
    public static void sync(Object handle) throws IOException {
        if (!isStandard(handleOf(handle))) {
            fileOf(handle).force();
        }
    }

    @Hook(value = HANDLE + "#close", when = "isOurs")
    public static void close(Object handle) throws IOException {
        if (!isStandard(handleOf(handle))) {
            int number = JdkInternals.numberOf(handleOf(handle));
            JdkAccess.call(SET_NUMBER, handle, -1);
            ProcessFiles.run(files -> files.close(number));
        }
    }

    private static OpenFile fileOf(Object stream) throws IOException {
        return ProcessFiles.of(handleOf(stream));
    }

    private static FileDescriptor handleOf(Object stream) throws IOException {
        if (stream instanceof FileInputStream in) {
            return in.getFD();
        }
        if (stream instanceof FileOutputStream out) {
            return out.getFD();
        }
        return stream instanceof RandomAccessFile file ? file.getFD() : (FileDescriptor) stream;
    }

    /** Some loggers make their own stream of it. */
    private static boolean isStandard(FileDescriptor handle) {
        return handle == FileDescriptor.out || handle == FileDescriptor.err;
    }

    public static boolean readsOnDisk(FileInputStream stream, String name) {
        return ProcessFiles.isOnDisk(name);
    }

    public static boolean writesOnDisk(FileOutputStream stream, String name) {
        return !RealFiles.isAToolsOwn(name);
    }

    public static boolean opensOnDisk(RandomAccessFile file, String name, int mode) {
        return (mode & READ_WRITE) != 0 || ProcessFiles.isOnDisk(name);
    }

    public static boolean isOurs(Object stream) throws IOException {
        return stream != null && (ProcessFiles.isSimulated(handleOf(stream)) || isStandard(handleOf(stream)));
    }
}
