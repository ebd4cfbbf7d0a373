package dev.replicheck.simnet.internal.javanet;

import dev.replicheck.simnet.internal.agent.JdkAccess;
import java.io.FileDescriptor;
import java.io.IOException;
import java.lang.invoke.MethodHandle;
import java.lang.invoke.VarHandle;
import java.nio.channels.SelectableChannel;

/** The few private parts of the JDK's channels that a stand-in for their native code has to touch, as that code does. */
public final class JdkInternals {
    private static final VarHandle NUMBER = JdkAccess.field(FileDescriptor.class, "fd", int.class);
    private static final Class<?> CHANNEL = JdkAccess.type("sun.nio.ch.SelChImpl");
    private static final MethodHandle CHANNEL_NUMBER = JdkAccess.method(CHANNEL, "getFDVal", int.class);
    private static final MethodHandle KILL = JdkAccess.method(CHANNEL, "kill", void.class);
    private static final MethodHandle NEW_RESET =
            JdkAccess.constructor(JdkAccess.type("sun.net.ConnectionResetException"), String.class);

    /** {@code POLLIN}, which differs between operating systems. */
    static final int POLL_IN = JdkAccess.constant("sun.nio.ch.Net", "POLLIN");

    private JdkInternals() {}

    public static int numberOf(FileDescriptor descriptor) {
        return (int) NUMBER.get(descriptor);
    }

    public static void setNumber(FileDescriptor descriptor, int number) {
        NUMBER.set(descriptor, number);
    }

    static boolean isJdkChannel(SelectableChannel channel) {
        return CHANNEL.isInstance(channel);
    }

    static int numberOf(SelectableChannel channel) {
        return (int) JdkAccess.call(CHANNEL_NUMBER, channel);
    }

    /** Lets a closed channel give up its descriptor, which it keeps for as long as a selector has it. */
    static void finishClosing(SelectableChannel channel) {
        JdkAccess.call(KILL, channel);
    }

    /** What a read throws for {@code ECONNRESET}. The JDK remembers it, and tells its caller in its own words. */
    static IOException connectionReset() {
        return (IOException) JdkAccess.call(NEW_RESET, "Connection reset");
    }
}
