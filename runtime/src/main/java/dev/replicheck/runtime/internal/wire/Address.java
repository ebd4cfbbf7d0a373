package dev.replicheck.runtime.internal.wire;

/** Where a node listens, for streams and for datagrams alike. */
public record Address(String host, int port) {
    @Override
    public String toString() {
        return host + ":" + port;
    }
}
