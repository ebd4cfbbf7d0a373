package dev.replicheck.simnet.internal.socket;

import dev.replicheck.simnet.internal.trace.Trace;
import dev.replicheck.simnet.internal.trace.TraceEvent;
import java.net.InetSocketAddress;
import java.net.PortUnreachableException;
import java.net.SocketException;
import java.util.ArrayDeque;
import org.jspecify.annotations.Nullable;

/** A bound datagram socket. Sending never blocks, and what does not fit in the receive buffer is lost. */
public final class PacketSocket extends Socket {
    /** What Java reports on Linux. The kernel sets twice as much aside, to allow for its own overhead. */
    public static final int DEFAULT_BUFFER_SIZE = 106_496;

    private static final int MAX_PAYLOAD = 65_507;

    // How Linux charges a datagram to the buffer, as measured on loopback.
    private static final int MIN_CAPACITY = 2_304;
    private static final int BOOKKEEPING = 256;
    private static final int HEADERS = 379;
    private static final int SMALLEST_BLOCK = 576;
    private static final int LARGEST_BLOCK = 16_384;

    private final Binding binding;
    private final ArrayDeque<Datagram> received = new ArrayDeque<>(2);
    private Multicast multicast = new Multicast();
    private InetSocketAddress localAddress;
    private long capacity = 2L * DEFAULT_BUFFER_SIZE;
    private long bytesQueued;
    private boolean refused;

    PacketSocket(NetworkStack stack, Binding binding) {
        super(stack, binding.address());
        this.binding = binding;
        localAddress = binding.address();
        binding.receiver = this;
    }

    @Override
    public InetSocketAddress localAddress() {
        return localAddress;
    }

    public void receiveBufferSize(int bytes) {
        capacity = Math.max(MIN_CAPACITY, 2L * bytes);
    }

    /** Its owner keeps these, since a socket can join a group before it is bound. */
    public void use(Multicast groups) {
        multicast = groups;
    }

    /** Takes datagrams from one address only. A socket on the wildcard takes the address that it will send from. */
    public void connect(InetSocketAddress peer) throws SocketException {
        NetworkStack target = stack.stackAt(peer.getAddress());
        InetSocketAddress to = target == null ? peer : target.asOwn(peer);
        localAddress = stack.sourceOf(binding, target, to);
        binding.peer = to;
    }

    public void disconnect() {
        binding.peer = null;
        localAddress = binding.address();
    }

    public void send(byte[] payload, InetSocketAddress recipient) throws SocketException {
        if (payload.length > MAX_PAYLOAD) {
            throw new SocketException("Message too long");
        }
        reportRefusal();
        NetworkStack target = stack.stackAt(recipient.getAddress());
        if (target != null) {
            InetSocketAddress to = target.asOwn(recipient);
            Datagram.send(this, target, stack.sourceOf(binding, target, to), to, payload);
        } else if (Multicast.isForMany(recipient.getAddress())) {
            sendToMany(payload, recipient);
        } else {
            host.scheduler()
                    .trace()
                    .remark(host.name(), null, "sent a datagram to " + recipient + ", where no host is");
        }
    }

    /** Each host that listens gets a copy over its own link, so each has its own faults. */
    private void sendToMany(byte[] payload, InetSocketAddress recipient) throws SocketException {
        InetSocketAddress sender = stack.sourceOf(binding, stack, recipient);
        for (NetworkStack target : stack.network.stacks()) {
            if (multicast.reaches(recipient.getAddress(), target == stack)
                    && (target == stack || !sender.getAddress().isLoopbackAddress())
                    && !target.datagramPorts.audienceOf(sender, recipient).isEmpty()) {
                Datagram.send(this, target, sender, recipient, payload.clone());
            }
        }
    }

    boolean takes(InetSocketAddress sender, InetSocketAddress manyHosts) {
        return multicast.takes(manyHosts.getAddress(), sender.getAddress());
    }

    /** Has a datagram arrive from a service that the host itself stands in for. */
    public void receiveFrom(InetSocketAddress service, byte[] payload) {
        Datagram.send(this, stack, service, dialableAddress(), payload);
    }

    /** Whether {@link #receive()} has a datagram or an error to give. */
    public boolean canReceive() {
        return refused || !received.isEmpty();
    }

    public @Nullable Datagram receive() throws PortUnreachableException {
        reportRefusal();
        Datagram datagram = received.poll();
        if (datagram != null) {
            bytesQueued -= footprint(datagram);
            stack.network.datagrams().read++;
            Trace trace = host.scheduler().trace();
            if (trace.isRecording()) {
                trace.add(new TraceEvent.Delivered(host.scheduler().now(), datagram.id, host.name()));
            }
        }
        return datagram;
    }

    /** The next call hears of a refusal, whether it sends or receives, and only that one. */
    private void reportRefusal() throws PortUnreachableException {
        if (refused) {
            refused = false;
            throw new PortUnreachableException();
        }
    }

    public void close(String reason) {
        if (binding.receiver == this) {
            binding.receiver = null;
            binding.release();
            disconnect();
            received.forEach(datagram -> datagram.lose(reason));
            received.clear();
        }
    }

    boolean isConnectedTo(InetSocketAddress peer) {
        return peer.equals(binding.peer);
    }

    void refusedBy(InetSocketAddress peer) {
        if (isConnectedTo(peer)) {
            refused = true;
            signal();
        }
    }

    void offer(Datagram datagram) {
        if (!received.isEmpty() && bytesQueued + footprint(datagram) > capacity) {
            datagram.lose("the receive buffer was full");
        } else {
            received.add(datagram);
            bytesQueued += footprint(datagram);
            Trace trace = host.scheduler().trace();
            if (trace.isRecording()) {
                trace.add(new TraceEvent.Arrived(host.scheduler().now(), datagram.id));
            }
            signal();
        }
    }

    /** A datagram lies in a block whose size is a power of two, unless it is very small or very large. */
    private static int footprint(Datagram datagram) {
        int length = datagram.payload().length;
        int needed = length + HEADERS;
        if (needed > LARGEST_BLOCK) {
            return BOOKKEEPING + SMALLEST_BLOCK + length;
        }
        return BOOKKEEPING + (needed <= SMALLEST_BLOCK ? SMALLEST_BLOCK : Integer.highestOneBit(needed - 1) * 2);
    }
}
