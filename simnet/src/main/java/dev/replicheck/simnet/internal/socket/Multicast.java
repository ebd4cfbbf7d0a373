package dev.replicheck.simnet.internal.socket;

import java.net.InetAddress;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The groups that one datagram socket has joined, and how far its own datagrams to a group go. All hosts are one LAN. */
public final class Multicast {
    private static final List<InetAddress> BROADCAST = List.of(
            NetworkStack.addressOf(null, new byte[] {-1, -1, -1, -1}),
            NetworkStack.addressOf(null, new byte[] {10, -1, -1, -1}));

    /** What one sender, or else anyone, sends to a group. */
    public record Feed(InetAddress group, @Nullable InetAddress source) {}

    /** A list, since a socket may join a group once on each interface. */
    private final List<Feed> joined = new ArrayList<>();

    private final List<Feed> blocked = new ArrayList<>();
    private boolean ownHost = true;
    private boolean otherHosts = true;

    public static boolean isBroadcast(InetAddress address) {
        return BROADCAST.contains(address);
    }

    static boolean isForMany(InetAddress address) {
        return address.isMulticastAddress() || isBroadcast(address);
    }

    public void join(Feed feed) {
        joined.add(feed);
    }

    public void leave(Feed feed) {
        joined.remove(feed);
        if (!joined.contains(feed)) {
            blocked.removeIf(it -> it.group.equals(feed.group));
        }
    }

    public void block(Feed feed) {
        blocked.add(feed);
    }

    public void unblock(Feed feed) {
        blocked.remove(feed);
    }

    public void sendTo(boolean ownHost, boolean otherHosts) {
        this.ownHost = ownHost;
        this.otherHosts = otherHosts;
    }

    boolean reaches(InetAddress target, boolean isOwnHost) {
        return isBroadcast(target) || (isOwnHost ? ownHost : otherHosts);
    }

    boolean takes(InetAddress target, InetAddress source) {
        Feed feed = new Feed(target, source);
        return isBroadcast(target)
                || ((joined.contains(feed) || joined.contains(new Feed(target, null))) && !blocked.contains(feed));
    }
}
