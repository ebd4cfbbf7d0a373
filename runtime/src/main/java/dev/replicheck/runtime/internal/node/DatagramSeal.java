package dev.replicheck.runtime.internal.node;

import org.jspecify.annotations.Nullable;

/** Makes one connection's datagrams unreadable and unforgeable for anyone who lacks its secret. */
public interface DatagramSeal {
    int SECRET_BYTES = 32;

    /** What sealing adds to a body. */
    int OVERHEAD_BYTES = 16;

    /** Seals the body of a datagram, whose number must not have been sealed before. */
    byte[] seal(long number, byte[] body);

    /** Returns the body, or null unless the other end sealed exactly this under that number. */
    byte @Nullable [] open(long number, byte[] sealed);

    /** Makes the seal of the end that dialled, or of the other. */
    interface Maker {
        DatagramSeal make(byte[] secret, boolean dialled);
    }
}
