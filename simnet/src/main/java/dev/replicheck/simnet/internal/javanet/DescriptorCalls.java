package dev.replicheck.simnet.internal.javanet;

import dev.replicheck.simnet.internal.agent.Hook;
import dev.replicheck.simnet.internal.agent.Hook.At;
import dev.replicheck.simnet.internal.program.ProgramThread;
import dev.replicheck.simnet.internal.program.SimProcess;
import java.io.FileDescriptor;
import java.io.IOException;
import java.nio.channels.spi.AbstractSelector;
import java.nio.channels.spi.AsynchronousChannelProvider;
import java.nio.channels.spi.SelectorProvider;
import java.util.concurrent.TimeUnit;
import java.util.function.BooleanSupplier;

/** The system calls that read, write, wait for and close a socket or a pipe. Those for files go on to the JDK. */
public final class DescriptorCalls {
    private static final String NIO = "sun.nio.ch.";
    private static final String DISPATCHER = "sun.nio.ch.NativeDispatcher";
    private static final String POLLER = "sun.nio.ch.Poller";

    /** What the JDK takes to mean that it must copy the bytes itself. */
    private static final long UNSUPPORTED = -4;

    private DescriptorCalls() {}

    public static boolean isOurHandle(FileDescriptor handle) {
        return Descriptors.isSimulated(handle);
    }

    /** A real socket counts too, so that a program that was handed one fails the run. */
    public static boolean isOurs(Object dispatcher, FileDescriptor handle) {
        return Descriptors.isSimulated(handle)
                || !dispatcher.getClass().getName().endsWith("FileDispatcherImpl");
    }

    @Hook(value = DISPATCHER + "#read", at = At.CALL, within = NIO, when = "isOurs")
    public static int read(Object dispatcher, FileDescriptor handle, long address, int length) throws IOException {
        return read(Descriptors.of(handle), NativeMemory.Buffers.single(address, length));
    }

    @Hook(value = DISPATCHER + "#readv", at = At.CALL, within = NIO, when = "isOurs")
    public static long scatter(Object dispatcher, FileDescriptor handle, long address, int count) throws IOException {
        return read(Descriptors.of(handle), NativeMemory.Buffers.vector(address, count));
    }

    private static int read(Descriptor descriptor, NativeMemory.Buffers target) throws IOException {
        return descriptor.isClosed() ? Descriptor.END : descriptor.table.counted(descriptor.readNow(target));
    }

    @Hook(value = DISPATCHER + "#write", at = At.CALL, within = NIO, when = "isOurs")
    public static int write(Object dispatcher, FileDescriptor handle, long address, int length) throws IOException {
        return write(Descriptors.of(handle), NativeMemory.Buffers.single(address, length));
    }

    @Hook(value = DISPATCHER + "#writev", at = At.CALL, within = NIO, when = "isOurs")
    public static long gather(Object dispatcher, FileDescriptor handle, long address, int count) throws IOException {
        return write(Descriptors.of(handle), NativeMemory.Buffers.vector(address, count));
    }

    private static int write(Descriptor descriptor, NativeMemory.Buffers source) throws IOException {
        return descriptor.isClosed() ? Descriptor.WOULD_BLOCK : descriptor.table.counted(descriptor.writeAll(source));
    }

    @Hook(value = DISPATCHER + "#close", at = At.CALL, within = NIO, when = "isOurs")
    public static void close(Object dispatcher, FileDescriptor handle) {
        Descriptors.current().close(JdkInternals.numberOf(handle));
    }

    /** Closes a descriptor that other threads are blocked on, and keeps its number until they have left. */
    @Hook(value = DISPATCHER + "#preClose", at = At.CALL, within = NIO, when = "isOurs", ignoresRest = true)
    public static void preClose(Object dispatcher, FileDescriptor handle) {
        Descriptors.of(handle).close();
    }

    @Hook(value = "sun.nio.ch.IOUtil#configureBlocking", at = At.CALL, within = NIO, when = "isOurHandle")
    public static void configureBlocking(FileDescriptor handle, boolean blocking) {
        Descriptors.of(handle).blocking = blocking;
    }

    @Hook(value = "sun.nio.ch.Net#poll", at = At.CALL, within = NIO)
    public static int poll(FileDescriptor handle, int event, long millis) {
        Descriptor descriptor = Descriptors.of(handle);
        if (millis != 0) {
            descriptor.await(
                    wanted(event), millis < 0 ? ProgramThread.FOREVER : TimeUnit.MILLISECONDS.toNanos(millis), false);
        }
        return descriptor.poll(wanted(event)) == 0 ? 0 : event;
    }

    /** Where a virtual thread waits. Unlike a platform thread, it is woken by an interrupt. */
    @Hook(value = POLLER + "#poll", at = At.CALL, within = NIO, since = 21)
    public static void park(int number, int event, long nanos, BooleanSupplier isOpen) {
        if (isOpen.getAsBoolean()) {
            Descriptors.of(number).await(wanted(event), nanos > 0 ? nanos : ProgramThread.FOREVER, true);
        }
    }

    @Hook(value = POLLER + "#stopPoll", at = At.CALL, within = NIO, since = 21, ignoresRest = true)
    public static void unpark(int number) {
        Descriptors.of(number).changed();
    }

    private static int wanted(int event) {
        return event == JdkInternals.POLL_IN ? Descriptor.IN : Descriptor.OUT;
    }

    /** Returns the reading end's number in the high half, and the writing end's in the low. */
    @Hook(value = "sun.nio.ch.IOUtil#makePipe", at = At.CALL, within = "sun.nio.ch.PipeImpl", optional = true)
    public static long pipe(boolean blocking) {
        Descriptors table = Descriptors.current();
        PipeEnd source = new PipeEnd(table);
        source.other().blocking = blocking;
        return (long) table.add(source) << Integer.SIZE | table.add(source.other());
    }

    /** The real kernel cannot send a file to a simulated socket. */
    @Hook(value = "sun.nio.ch.FileChannelImpl#transferToDirectly", optional = true)
    @Hook(value = "sun.nio.ch.FileChannelImpl#transferToDirect", optional = true)
    public static long sendFile() {
        return UNSUPPORTED;
    }

    @Hook(value = "sun.nio.ch.EPollSelectorProvider#openSelector", optional = true)
    @Hook(value = "sun.nio.ch.KQueueSelectorProvider#openSelector", optional = true)
    @Hook(value = "sun.nio.ch.PollSelectorProvider#openSelector", optional = true)
    @Hook(value = "sun.nio.ch.WEPollSelectorProvider#openSelector", optional = true)
    @Hook(value = "sun.nio.ch.WindowsSelectorProvider#openSelector", optional = true)
    public static AbstractSelector openSelector(SelectorProvider provider) {
        return new SimSelector(provider, Descriptors.current());
    }

    @Hook("java.nio.channels.spi.AsynchronousChannelProvider#provider")
    public static AsynchronousChannelProvider asynchronousProvider() {
        return SimProcess.local("asynchronous channels", AsyncProvider::new);
    }
}
