package dev.replicheck.runtime.internal.wire;

import dev.replicheck.runtime.codec.ByteReader;
import dev.replicheck.runtime.codec.MalformedDataException;

/**
 * Keeps nodes of different releases apart. Each hello begins with its release as one number, 200 for 0.2.0. In 0.1.0 a
 * hello began with its protocol, so those nodes refuse this one's as an unknown protocol. Every release must keep that
 * number where it is, and the bytes of a ping, a challenge and a refusal.
 */
public final class Release {
    /** The last release that changed the wire. */
    static final int NUMBER = 200;

    private static final int FIRST_NUMBERED = 100;
    private static final String RULE = "Nodes of different releases of Replicheck do not work together: ";
    private static final String AS_OLD_NODES_SAY_IT = "Protocol " + NUMBER + " is not accepted: ";

    private Release() {}

    /** Returns a refusal's reason, in plain words if it is that of a node too old to know about releases. */
    public static String explain(String reason) {
        return reason.startsWith(AS_OLD_NODES_SAY_IT) ? mismatch(NUMBER, 0) : reason;
    }

    /** Reads and checks what a hello begins with, since another version may lay out the rest in another way. */
    static int readProtocol(ByteReader in, int oldest) {
        int release = in.readInt();
        if (release != NUMBER) {
            throw new MalformedDataException(mismatch(release, NUMBER));
        }
        int protocol = in.readInt();
        if (protocol < oldest || protocol > Wire.PROTOCOL) {
            throw new MalformedDataException("Protocol " + protocol + " is not accepted: the accepted range is "
                    + oldest + " to " + Wire.PROTOCOL);
        }
        return protocol;
    }

    private static String mismatch(int dialler, int server) {
        return RULE + "the one that dialled runs " + name(dialler) + ", and the one that answered " + name(server);
    }

    private static String name(int number) {
        return number < FIRST_NUMBERED ? "0.1.0" : number / 10_000 + "." + number / 100 % 100 + "." + number % 100;
    }
}
