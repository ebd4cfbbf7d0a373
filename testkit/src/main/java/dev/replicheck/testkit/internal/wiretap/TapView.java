package dev.replicheck.testkit.internal.wiretap;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import dev.replicheck.testkit.cluster.ClusterNode;
import dev.replicheck.testkit.cluster.Replicas;
import dev.replicheck.testkit.cluster.Wiretap;
import dev.replicheck.testkit.cluster.WiretapAssert;
import dev.replicheck.testkit.internal.wiretap.Taps.Frame;
import java.util.List;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** The part of a tap's log that passes a filter. */
final class TapView implements Wiretap {
    private static final int MOST_SHOWN = 10;

    private final List<Frame> log;
    private final Predicate<Frame> filter;

    TapView(List<Frame> log, Predicate<Frame> filter) {
        this.log = log;
        this.filter = filter;
    }

    @Override
    public Wiretap from(ClusterNode sender) {
        return narrowed(frame -> frame.from().equals(sender.name()));
    }

    @Override
    public Wiretap to(ClusterNode receiver) {
        return narrowed(frame -> frame.to().equals(receiver.name()));
    }

    @Override
    public Wiretap about(Replicas<?> entity) {
        return narrowed(frame -> entity.ref().id().equals(frame.entity()));
    }

    @Override
    public Wiretap datagrams() {
        return narrowed(Frame::datagram);
    }

    @Override
    public long bytes() {
        return frames().mapToLong(Frame::size).sum();
    }

    @Override
    public List<String> messages() {
        return frames().map(Frame::kind).toList();
    }

    @Override
    public boolean carried(byte[] bytes) {
        String wanted = new String(bytes, ISO_8859_1);
        return frames().anyMatch(frame -> new String(frame.bytes(), ISO_8859_1).contains(wanted));
    }

    @Override
    public void clear() {
        log.removeIf(filter);
    }

    @Override
    public WiretapAssert assertThat() {
        return new WiretapAssert(this);
    }

    @Override
    public String toString() {
        long count = frames().count();
        if (count == 0) {
            return "nothing";
        }
        return bytes() + " bytes:"
                + frames().limit(MOST_SHOWN)
                        .map(frame -> "\n  " + frame.kind() + " from " + frame.from() + " to " + frame.to() + ", "
                                + frame.size() + " bytes")
                        .collect(Collectors.joining())
                + (count > MOST_SHOWN ? "\n  and " + (count - MOST_SHOWN) + " more" : "");
    }

    private Wiretap narrowed(Predicate<Frame> further) {
        return new TapView(log, filter.and(further));
    }

    private Stream<Frame> frames() {
        return log.stream().filter(filter);
    }
}
