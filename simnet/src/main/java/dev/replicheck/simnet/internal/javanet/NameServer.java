package dev.replicheck.simnet.internal.javanet;

import dev.replicheck.simnet.internal.socket.NetworkStack;
import java.io.ByteArrayOutputStream;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * The DNS server that a host's {@code /etc/resolv.conf} names, for libraries with a resolver of their own. It answers
 * queries for addresses and for names (RFC 1035), from the host itself, so no fault keeps an answer away.
 */
public final class NameServer {
    public static final String ADDRESS = "10.255.255.254";

    private static final int PORT = 53;
    private static final int HEADER_BYTES = 12;
    private static final int A = 1;
    private static final int PTR = 12;
    private static final int ANY = 255;
    private static final int INTERNET = 1;
    private static final int AUTHORITATIVE_ANSWER = 0x8480;
    private static final int RECURSION_DESIRED = 0x0100;
    private static final int NO_SUCH_NAME = 3;
    private static final int NAME_OF_QUESTION = 0xC000 | HEADER_BYTES;
    private static final int TTL_SECONDS = 60;
    private static final int LONGEST_LABEL = 63;
    private static final Pattern REVERSE = Pattern.compile(
            "(\\d{1,3})\\.(\\d{1,3})\\.(\\d{1,3})\\.(\\d{1,3})\\.in-addr\\.arpa", Pattern.CASE_INSENSITIVE);

    private NameServer() {}

    static boolean listensAt(InetSocketAddress address) {
        return address.getPort() == PORT
                && address.getAddress().getHostAddress().equals(ADDRESS);
    }

    /** The answer to a query, or null if it is none. */
    static byte @Nullable [] answer(byte[] query, NetworkStack stack) {
        if (query.length < HEADER_BYTES) {
            return null;
        }
        ByteBuffer in = ByteBuffer.wrap(query).position(HEADER_BYTES);
        String name = readName(in);
        if (name == null || in.remaining() < 4) {
            return null;
        }
        int type = in.getChar();
        int questionEnd = in.position() + 2;
        InetAddress address = stack.lookUp(name);
        String host = reverse(name, stack);
        byte[] data = null;
        if (address != null && (type == A || type == ANY)) {
            data = address.getAddress();
        } else if (host != null && type == PTR) {
            data = encode(host);
        } else if (address == null && host == null) {
            stack.host().scheduler().trace().remark(stack.host().name(), null, "could not resolve " + name + " by DNS");
        }
        int flags = AUTHORITATIVE_ANSWER
                | (in.getChar(2) & RECURSION_DESIRED)
                | (address == null && host == null ? NO_SUCH_NAME : 0);
        ByteBuffer out = ByteBuffer.allocate(questionEnd + (data == null ? 0 : 12 + data.length));
        out.putChar(in.getChar(0))
                .putChar((char) flags)
                .putChar((char) 1)
                .putChar((char) (data == null ? 0 : 1))
                .putInt(0);
        out.put(query, HEADER_BYTES, questionEnd - HEADER_BYTES);
        if (data != null) {
            out.putChar((char) NAME_OF_QUESTION)
                    .putChar((char) (type == PTR ? PTR : A))
                    .putChar((char) INTERNET);
            out.putInt(TTL_SECONDS).putChar((char) data.length).put(data);
        }
        return out.array();
    }

    private static @Nullable String readName(ByteBuffer in) {
        List<String> labels = new ArrayList<>();
        while (in.hasRemaining()) {
            int length = Byte.toUnsignedInt(in.get());
            if (length == 0) {
                return String.join(".", labels);
            } else if (length > LONGEST_LABEL || length > in.remaining()) {
                break;
            }
            byte[] label = new byte[length];
            in.get(label);
            labels.add(new String(label, StandardCharsets.UTF_8));
        }
        return null;
    }

    private static @Nullable String reverse(String name, NetworkStack stack) {
        Matcher parts = REVERSE.matcher(name);
        if (!parts.matches()) {
            return null;
        }
        byte[] address = new byte[4];
        for (int i = 0; i < address.length; i++) {
            address[i] = (byte) Integer.parseInt(parts.group(address.length - i));
        }
        return stack.nameOf(NetworkStack.addressOf(null, address));
    }

    private static byte[] encode(String name) {
        ByteArrayOutputStream bytes = new ByteArrayOutputStream();
        for (String label : name.split("\\.", -1)) {
            byte[] text = label.getBytes(StandardCharsets.UTF_8);
            bytes.write(text.length);
            bytes.writeBytes(text);
        }
        bytes.write(0);
        return bytes.toByteArray();
    }
}
