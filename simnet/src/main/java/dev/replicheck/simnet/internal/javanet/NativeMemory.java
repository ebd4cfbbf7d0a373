package dev.replicheck.simnet.internal.javanet;

import dev.replicheck.simnet.internal.agent.JdkAccess;
import dev.replicheck.simnet.internal.socket.NetworkStack;
import java.lang.invoke.MethodHandle;
import java.net.InetSocketAddress;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** Reads and writes the native buffers and structures that the JDK passes to system calls. */
public final class NativeMemory {
    private static final String UNSAFE = "jdk.internal.misc.Unsafe";
    private static final MethodHandle COPY =
            JdkAccess.unsafe("copyMemory", void.class, Object.class, long.class, Object.class, long.class, long.class);
    private static final long FIRST_BYTE = JdkAccess.constant(UNSAFE, "ARRAY_BYTE_BASE_OFFSET");
    private static final int WORD = JdkAccess.constant(UNSAFE, "ADDRESS_SIZE");

    private static final String SOCKADDR = "sun.nio.ch.NativeSocketAddress";
    private static final int IPV4 = JdkAccess.constant(SOCKADDR, "AF_INET");
    private static final int IPV6 = JdkAccess.constant(SOCKADDR, "AF_INET6");
    private static final int FAMILY_AT = JdkAccess.constant(SOCKADDR, "OFFSET_FAMILY");
    private static final int IPV4_SIZE = 16;
    private static final int IPV6_SIZE = 28;
    private static final int PORT_AT = 2;
    private static final int IPV4_AT = 4;
    private static final int IPV6_AT = 8;

    private NativeMemory() {}

    /** One or more buffers that a call fills or drains in order, as pairs of an address and a length. */
    public static final class Buffers {
        private final long[] spans;

        private Buffers(long... spans) {
            this.spans = spans;
        }

        public static Buffers single(long address, int length) {
            return new Buffers(address, length);
        }

        /** An array of {@code struct iovec}. */
        public static Buffers vector(long address, int count) {
            ByteBuffer words = ByteBuffer.wrap(read(address, 2 * WORD * count)).order(ByteOrder.nativeOrder());
            long[] spans = new long[2 * count];
            for (int i = 0; i < spans.length; i++) {
                spans[i] = WORD == Long.BYTES ? words.getLong() : Integer.toUnsignedLong(words.getInt());
            }
            return new Buffers(spans);
        }

        public int length() {
            long total = 0;
            for (int i = 1; i < spans.length; i += 2) {
                total += spans[i];
            }
            return (int) Math.min(total, Integer.MAX_VALUE);
        }

        public byte[] take(int skipped, int length) {
            byte[] bytes = new byte[length];
            long skip = skipped;
            for (int i = 0, done = 0; done < length; i += 2) {
                long part = Math.min(spans[i + 1] - skip, length - done);
                if (part > 0) {
                    copy(null, spans[i] + skip, bytes, FIRST_BYTE + done, part);
                    done += (int) part;
                }
                skip = Math.max(0, skip - spans[i + 1]);
            }
            return bytes;
        }

        /** Stores as many of the bytes as fit, and says how many that was. */
        public int fill(byte[] bytes) {
            int done = 0;
            for (int i = 0; i < spans.length && done < bytes.length; i += 2) {
                long part = Math.min(spans[i + 1], bytes.length - done);
                copy(bytes, FIRST_BYTE + done, null, spans[i], part);
                done += (int) part;
            }
            return done;
        }
    }

    /** Reads a {@code sockaddr}, whose size tells its family. */
    static InetSocketAddress readAddress(long address, int size) {
        byte[] bytes = read(address, size);
        byte[] host = size == IPV4_SIZE
                ? Arrays.copyOfRange(bytes, IPV4_AT, IPV4_AT + 4)
                : Arrays.copyOfRange(bytes, IPV6_AT, IPV6_AT + 16);
        return new InetSocketAddress(
                NetworkStack.addressOf(null, host), ByteBuffer.wrap(bytes).getChar(PORT_AT));
    }

    static void writeAddress(long address, InetSocketAddress value) {
        byte[] host = value.getAddress().getAddress();
        boolean ipv4 = host.length == 4;
        ByteBuffer bytes = ByteBuffer.allocate(IPV6_SIZE).putChar(PORT_AT, (char) value.getPort());
        bytes.put(ipv4 ? IPV4_AT : IPV6_AT, host).order(ByteOrder.nativeOrder());
        // The BSDs keep a length in the first byte, and the family in the second.
        if (FAMILY_AT == 0) {
            bytes.putShort(0, (short) (ipv4 ? IPV4 : IPV6));
        } else {
            bytes.put(FAMILY_AT, (byte) (ipv4 ? IPV4 : IPV6));
        }
        Buffers.single(address, IPV6_SIZE).fill(bytes.array());
    }

    private static byte[] read(long address, int length) {
        return Buffers.single(address, length).take(0, length);
    }

    private static void copy(@Nullable Object from, long fromOffset, @Nullable Object to, long toOffset, long length) {
        try {
            COPY.invokeExact(from, fromOffset, to, toOffset, length);
        } catch (Throwable e) {
            throw JdkAccess.rethrow(e);
        }
    }
}
