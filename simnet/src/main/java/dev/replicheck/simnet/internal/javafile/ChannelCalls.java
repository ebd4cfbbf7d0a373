package dev.replicheck.simnet.internal.javafile;

import static dev.replicheck.simnet.internal.agent.Hook.At.CALL;
import static dev.replicheck.simnet.internal.agent.Hook.At.STATIC;

import dev.replicheck.simnet.internal.agent.Hook;
import dev.replicheck.simnet.internal.agent.JdkAccess;
import dev.replicheck.simnet.internal.disk.FileTree;
import dev.replicheck.simnet.internal.hook.PoolHooks;
import dev.replicheck.simnet.internal.javanet.NativeMemory.Buffers;
import dev.replicheck.simnet.internal.program.ProgramThread;
import java.io.FileDescriptor;
import java.io.IOException;
import java.lang.invoke.VarHandle;

/** The system calls beneath {@code FileChannel}, {@code AsynchronousFileChannel} and mapped buffers. */
public final class ChannelCalls {
    private static final String NIO = "sun.nio.ch.";
    private static final String ANY = "sun.nio.ch.NativeDispatcher";
    private static final String FILE = "sun.nio.ch.FileDispatcher";
    private static final String CHANNEL = "sun.nio.ch.FileChannelImpl";
    private static final String ASYNCHRONOUS = "sun.nio.ch.SimpleAsynchronousFileChannelImpl";
    private static final String MAPPED = "java.nio.MappedMemoryUtils";
    private static final VarHandle HANDLE = JdkAccess.field(JdkAccess.type(CHANNEL), "fd", FileDescriptor.class);

    // What the JDK takes these results to mean.
    private static final int END = -1;
    private static final int UNSUPPORTED = -4;
    private static final int NO_LOCK = -1;
    private static final int LOCKED = 0;
    private static final int TRY_AGAIN = 2;

    private static final long LOCK_POLL_NANOS = 10_000_000;

    private ChannelCalls() {}

    @Hook(value = ANY + "#read", at = CALL, within = NIO, when = "isOurs")
    public static int read(Object calls, FileDescriptor handle, long address, int length) throws IOException {
        return readAt(calls, handle, address, length, OpenFile.HERE);
    }

    @Hook(value = ANY + "#pread", at = CALL, within = NIO, when = "isOurs")
    public static int readAt(Object calls, FileDescriptor handle, long address, int length, long offset)
            throws IOException {
        return read(handle, Buffers.single(address, length), offset);
    }

    @Hook(value = ANY + "#readv", at = CALL, within = NIO, when = "isOurs")
    public static long scatter(Object calls, FileDescriptor handle, long address, int count) throws IOException {
        return read(handle, Buffers.vector(address, count), OpenFile.HERE);
    }

    private static int read(FileDescriptor handle, Buffers target, long offset) throws IOException {
        byte[] bytes = ProcessFiles.of(handle).read(offset, target.length());
        return bytes.length == 0 ? END : target.fill(bytes);
    }

    @Hook(value = ANY + "#write", at = CALL, within = NIO, when = "isOurs")
    public static int write(Object calls, FileDescriptor handle, long address, int length) throws IOException {
        return writeAt(calls, handle, address, length, OpenFile.HERE);
    }

    @Hook(value = ANY + "#pwrite", at = CALL, within = NIO, when = "isOurs")
    public static int writeAt(Object calls, FileDescriptor handle, long address, int length, long offset)
            throws IOException {
        return ProcessFiles.of(handle)
                .write(offset, Buffers.single(address, length).take(0, length));
    }

    @Hook(value = ANY + "#writev", at = CALL, within = NIO, when = "isOurs")
    public static long gather(Object calls, FileDescriptor handle, long address, int count) throws IOException {
        Buffers source = Buffers.vector(address, count);
        return ProcessFiles.of(handle).write(OpenFile.HERE, source.take(0, source.length()));
    }

    @Hook(value = FILE + "#seek", at = CALL, within = NIO, when = "isOurs")
    public static long seek(Object calls, FileDescriptor handle, long offset) throws IOException {
        OpenFile file = ProcessFiles.of(handle);
        file.position = offset < 0 ? file.position : offset;
        return file.position;
    }

    @Hook(value = FILE + "#size", at = CALL, within = NIO, when = "isOurs")
    public static long size(Object calls, FileDescriptor handle) throws IOException {
        return ProcessFiles.of(handle).size();
    }

    @Hook(value = FILE + "#available", at = CALL, within = NIO, when = "isOurs", optional = true)
    public static int available(Object calls, FileDescriptor handle) throws IOException {
        return ProcessFiles.of(handle).available();
    }

    @Hook(value = FILE + "#isOther", at = CALL, within = NIO, when = "isOurs", optional = true)
    public static boolean isDevice(Object calls, FileDescriptor handle) throws IOException {
        return ProcessFiles.of(handle) instanceof Device;
    }

    @Hook(value = FILE + "#truncate", at = CALL, within = NIO, when = "isOurs")
    public static int truncate(Object calls, FileDescriptor handle, long size) throws IOException {
        ProcessFiles.of(handle).resize(size);
        return 0;
    }

    @Hook(value = FILE + "#force", at = CALL, within = NIO, when = "isOurs")
    public static int force(Object calls, FileDescriptor handle, boolean metadata) throws IOException {
        ProcessFiles.of(handle).force();
        return 0;
    }

    @Hook(value = FILE + "#setDirectIO", at = CALL, within = NIO, when = "isOurs")
    public static int alignment(Object calls, FileDescriptor handle, String path) {
        return FileTree.BLOCK;
    }

    /** The JDK then copies the bytes itself. */
    @Hook(value = CHANNEL + "#transferToTrustedChannel")
    @Hook(value = CHANNEL + "#transferFromDirect", optional = true)
    public static long transferInTheKernel() {
        return UNSUPPORTED;
    }

    /** The JDK tries again for as long as the channel is open, so a close or an interrupt ends the wait. */
    @Hook(value = FILE + "#lock", at = CALL, within = NIO, when = "isOurs")
    public static int lock(Object calls, FileDescriptor handle, boolean waits, long start, long size, boolean shared)
            throws IOException {
        OpenFile open = ProcessFiles.of(handle);
        if (ProcessFiles.call(files -> open.file().tryLock(files, start, start + size, shared))) {
            return LOCKED;
        }
        if (waits) {
            ProgramThread.require().block(() -> "a file that another process has locked", LOCK_POLL_NANOS, false);
        }
        return waits ? TRY_AGAIN : NO_LOCK;
    }

    @Hook(value = FILE + "#release", at = CALL, within = NIO, when = "isOurs")
    public static void unlock(Object calls, FileDescriptor handle, long start, long size) throws IOException {
        ProcessFiles.of(handle).file().unlock(ProcessFiles.current(), start, start + size);
    }

    @Hook(value = "sun.nio.ch.FileKey#create", when = "isOurHandle")
    public static Object keyOf(FileDescriptor handle) throws IOException {
        return UnixStructures.fileKey(ProcessFiles.of(handle).inode);
    }

    @Hook(
            value = ASYNCHRONOUS + "$DefaultExecutorHolder#defaultExecutor",
            at = STATIC,
            within = ASYNCHRONOUS,
            optional = true)
    public static Object asynchronousPool(Object real) {
        return PoolHooks.newDaemonPool();
    }

    @Hook(value = CHANNEL + "#map0", at = CALL, within = CHANNEL, when = "isOurChannel", optional = true)
    public static long map(Object channel, int protection, long offset, long length, boolean sync) throws IOException {
        return map(channel, (FileDescriptor) HANDLE.get(channel), protection, offset, length, sync);
    }

    @Hook(value = FILE + "#map", at = CALL, within = CHANNEL, when = "isOurs", optional = true)
    public static long map(Object calls, FileDescriptor handle, int protection, long offset, long length, boolean sync)
            throws IOException {
        OpenFile open = ProcessFiles.of(handle);
        return ProcessFiles.call(files -> Mapping.map(files, open, protection, offset, length));
    }

    @Hook(
            value = CHANNEL + "#unmap0",
            at = CALL,
            within = CHANNEL,
            when = "isMapped",
            anyThread = true,
            optional = true)
    public static int unmap(long address, long length) {
        Mapping.Memory memory = Mapping.Memory.at(address);
        if (memory != null) {
            ProgramThread.runOutside(memory::letGo);
        }
        return 0;
    }

    @Hook(value = FILE + "#unmap", at = CALL, within = CHANNEL, when = "isMappedBy", anyThread = true, optional = true)
    public static int unmap(Object calls, long address, long length) {
        return unmap(address, length);
    }

    @Hook(value = MAPPED + "#force0", at = CALL, within = MAPPED, when = "isMappedBy")
    public static void forceMapped(FileDescriptor handle, long address, long length) throws IOException {
        Mapping.force(address, length);
    }

    /** The real call would zero the memory. */
    @Hook(value = MAPPED + "#unload0", at = CALL, within = MAPPED, when = "isMapped", anyThread = true)
    public static void unload(long address, long length) {}

    public static boolean isOurs(Object calls, FileDescriptor handle) {
        return ProcessFiles.isSimulated(handle);
    }

    public static boolean isOurHandle(FileDescriptor handle) {
        return ProcessFiles.isSimulated(handle);
    }

    public static boolean isOurChannel(Object channel) {
        return ProcessFiles.isSimulated((FileDescriptor) HANDLE.get(channel));
    }

    public static boolean isMapped(long address) {
        return ProgramThread.outside(() -> Mapping.Memory.at(address) != null);
    }

    public static boolean isMappedBy(Object owner, long address) {
        return isMapped(address);
    }
}
