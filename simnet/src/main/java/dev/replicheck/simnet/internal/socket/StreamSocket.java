package dev.replicheck.simnet.internal.socket;

import dev.replicheck.simnet.internal.scheduler.Scheduler;
import dev.replicheck.simnet.internal.socket.Pipe.Segment;
import dev.replicheck.simnet.internal.socket.Pipe.Segment.Kind;
import dev.replicheck.simnet.internal.trace.TraceEvent;
import io.netty.buffer.ByteBuf;
import io.netty.buffer.ByteBufUtil;
import java.io.IOException;
import java.net.ConnectException;
import java.net.InetSocketAddress;
import java.net.SocketException;
import org.jspecify.annotations.Nullable;

/** One end of a stream: a non-blocking socket with TCP's states. */
public final class StreamSocket extends Socket {
    public static final int DEFAULT_BUFFER_SIZE = 65_536;

    /** Looks at bytes where they lie. They are its own only during the call. */
    public interface Reader {
        void onBytes(byte[] bytes, int from, int to);
    }

    private enum State {
        /** The server's end before the first packet. */
        UNBORN,
        DIALLING,
        ANSWERING,
        OPEN,
        /** Closed by its process. What it wrote is still delivered. */
        CLOSED,
        /** Reset, timed out or lost in a crash. The host knows nothing of it any more. */
        FORGOTTEN
    }

    final Pipe out;
    int sendBufferSize = DEFAULT_BUFFER_SIZE;
    int receiveBufferSize = DEFAULT_BUFFER_SIZE;

    private final Connection connection;
    private final Pipe in;
    private State state = State.UNBORN;
    private boolean everConnected;
    private boolean finSent;
    private boolean finReceived;
    private boolean resetSent;
    private @Nullable IOException error;
    private @Nullable Binding binding;
    private @Nullable KeepAlive keepAlive;

    StreamSocket(Connection connection, NetworkStack stack, InetSocketAddress address, Pipe out, Pipe in) {
        super(stack, address);
        this.connection = connection;
        this.out = out;
        this.in = in;
        out.sender = this;
        in.receiver = this;
    }

    public StreamSocket peer() {
        return out.receiver;
    }

    public InetSocketAddress remoteAddress() {
        return peer().localAddress();
    }

    /** Whether the handshake ever ended, even if the connection has failed since. */
    public boolean hasConnected() {
        return everConnected;
    }

    /** What broke the connection. Bytes that arrived before it can still be read. */
    public @Nullable IOException error() {
        return error;
    }

    /** Whether the peer has closed its side, though there may be bytes left to read. */
    public boolean hasPeerFinished() {
        return finReceived;
    }

    public void bufferSizes(int send, int receive) {
        sendBufferSize = send;
        receiveBufferSize = receive;
    }

    /** Starts to probe the connection whenever it is silent, or with null stops. */
    public void keepAlive(KeepAlive.@Nullable Timing timing) {
        if (keepAlive != null && !keepAlive.timing.equals(timing)) {
            keepAlive.cancel();
            keepAlive = null;
        }
        if (keepAlive == null && timing != null && isLive()) {
            keepAlive = new KeepAlive(this, timing);
        }
    }

    public int available() {
        return (int) (in.buffer.arrived - in.buffer.read);
    }

    /** Whether the peer has closed its side and all that it wrote has been read. */
    public boolean isAtEnd() {
        return finReceived && available() == 0;
    }

    public byte[] read(int length) {
        byte[] bytes = new byte[length];
        System.arraycopy(in.buffer.bytes, in.take(length), bytes, 0, length);
        return bytes;
    }

    /** As the other, with no copy. */
    public void read(int length, Reader reader) {
        int from = in.take(length);
        in.buffer.isLent = true;
        reader.onBytes(in.buffer.bytes, from, from + length);
        in.buffer.isLent = false;
    }

    /** How many of the wanted bytes could be written now. If not all, the owner is told when more can. */
    public int room(int wanted) {
        return out.flow.admit(wanted);
    }

    /** Whether a write would be taken at all, given room. */
    public boolean isOpenForWriting() {
        return state == State.OPEN && !finSent;
    }

    /** Sends bytes as one message, once {@link #room} has said that they fit. */
    public void send(byte[] message) {
        announce(message);
        out.buffer.write(message, 0, message.length);
        out.flush();
    }

    /** Says that these bytes are one message and will be the next to be written. */
    public void announce(ByteBuf message) {
        out.announce(message.readableBytes(), out.isWatched() ? ByteBufUtil.getBytes(message) : null);
    }

    /** As the other. The array must not change afterwards. */
    public void announce(byte[] message) {
        out.announce(message.length, out.isWatched() ? message : null);
    }

    /** Whether this many bytes could be written now. */
    public boolean hasRoomFor(long bytes) {
        return isOpenForWriting() && out.flow.room() >= bytes;
    }

    /** Copies as much as fits and says how much that was. Nothing leaves before {@link #flush()}. */
    public int write(byte[] bytes, int from, int length) throws IOException {
        int admitted = admit(length);
        out.buffer.write(bytes, from, admitted);
        return admitted;
    }

    /** As the other. It does not move the buffer's reader index. */
    public int write(ByteBuf source) throws IOException {
        int admitted = admit(source.readableBytes());
        out.buffer.write(source, admitted);
        return admitted;
    }

    private int admit(int length) throws IOException {
        if (!isOpenForWriting()) {
            out.lostAfter(out.buffer.sent, "written to a broken connection");
            throw error != null ? error : new SocketException("Broken pipe");
        }
        return out.flow.admit(length);
    }

    /** As {@link #write}, once {@link #hasRoomFor} has said yes. */
    public void writeWhole(ByteBuf source) {
        out.buffer.write(source, source.readableBytes());
    }

    public void flush() {
        out.flush();
    }

    /** Sends a packet with no bytes, which a peer that has gone answers with a reset. */
    public void probe() {
        out.send(Kind.DATA);
    }

    public void shutdownOutput() {
        if (isOpenForWriting()) {
            finish(Kind.FIN);
        }
    }

    /** Closes in good order, followed by a reset if bytes are unread, as NIO does. An abort sends only the reset. */
    public void close(boolean abort) {
        if (state == State.OPEN) {
            if (!abort) {
                shutdownOutput();
            }
            if (abort || available() > 0) {
                finish(Kind.RESET);
            }
            end(State.CLOSED, "closed");
        } else if (isLive()) {
            out.discard("closed");
            end(State.FORGOTTEN, "closed");
        }
        in.lostAfter(in.buffer.read, "the receiver closed the connection");
    }

    private void finish(Kind kind) {
        out.flush();
        out.lostAfter(out.buffer.sent, "closed before it was sent");
        finSent = true;
        resetSent |= kind == Kind.RESET;
        out.send(kind);
    }

    boolean isConnected() {
        return state == State.OPEN;
    }

    boolean isLive() {
        return state == State.DIALLING || state == State.ANSWERING || state == State.OPEN;
    }

    boolean isForgotten() {
        return state == State.FORGOTTEN;
    }

    /** Keeps a port until this socket ends. */
    void hold(Binding port) {
        binding = port;
    }

    void dial() {
        state = State.DIALLING;
        out.send(Kind.SYN);
    }

    void openAtOnce() {
        state = State.OPEN;
        everConnected = true;
    }

    void receive(Segment segment) {
        if (keepAlive != null) {
            keepAlive.heard();
        }
        if (state == State.OPEN && segment.kind == Kind.DATA) {
            in.arrived(segment);
        } else if (segment.kind == Kind.CUT) {
            connection.reset();
        } else if (segment.kind == Kind.RESET) {
            String problem = state == State.DIALLING ? "Connection refused" : "Connection reset";
            if (state == State.DIALLING && peer().stack == stack) {
                // Code that was written for one machine dials localhost, which here is its own host alone.
                String text = "dialled its own port " + remoteAddress().getPort() + ", and was refused";
                stack.host().scheduler().trace().remark(stack.host().name(), null, text);
            }
            fail(new SocketException(problem), "reset");
        } else if (state == State.UNBORN || state == State.ANSWERING) {
            answer();
        } else if (state == State.DIALLING) {
            openAtOnce();
            out.send(Kind.ACK);
        } else if (state == State.OPEN) {
            finReceived |= segment.kind == Kind.FIN;
        } else if (state == State.FORGOTTEN || segment.kind == Kind.DATA) {
            in.lostAfter(in.buffer.arrived, "the receiver no longer had the connection");
            sendReset();
        }
    }

    /** Whether this is a server's end that cannot begin, since too many others wait to be accepted. */
    boolean isKeptWaiting() {
        return state == State.UNBORN
                && stack.streamPorts.receiverOf(remoteAddress(), localAddress()) instanceof ListeningSocket listener
                && listener.isFull();
    }

    private void answer() {
        if (!(stack.streamPorts.receiverOf(remoteAddress(), localAddress()) instanceof ListeningSocket listener)) {
            sendReset();
            end(State.FORGOTTEN, "refused");
        } else if (state == State.UNBORN) {
            state = State.ANSWERING;
            out.send(Kind.SYN_ACK);
        } else {
            openAtOnce();
            connection.opened();
            listener.offer(this);
        }
    }

    private void sendReset() {
        if (!resetSent) {
            resetSent = true;
            out.send(Kind.RESET);
        }
    }

    void fail(SocketException cause, String reason) {
        out.discard("connection " + reason);
        resetSent = false;
        if (isLive()) {
            error = state == State.DIALLING ? new ConnectException(cause.getMessage()) : cause;
            signalLater();
        }
        end(State.FORGOTTEN, reason);
    }

    void crash() {
        if (state != State.UNBORN) {
            out.senderCrashed();
            resetSent = false;
            in.lostAfter(in.buffer.read, "the receiver crashed");
            onChange(() -> {});
            end(State.FORGOTTEN, "crash");
        }
    }

    private void end(State last, String reason) {
        Scheduler scheduler = host.scheduler();
        if (state == State.OPEN && scheduler.trace().isRecording()) {
            scheduler
                    .trace()
                    .add(new TraceEvent.Closed(
                            scheduler.now(),
                            connection.id,
                            host.name(),
                            peer().host.name(),
                            reason));
        }
        state = last;
        keepAlive(null);
        if (binding != null) {
            binding.release();
            binding = null;
        }
        connection.endClosed();
        in.flow.probe();
    }
}
