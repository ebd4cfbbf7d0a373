package dev.replicheck.runtime.internal.node;

import java.net.InetSocketAddress;
import org.jspecify.annotations.Nullable;

/** One end of an open stream, which behaves as TCP does. */
public interface ByteStream {
    /** Hears a stream, until it is closed from this end. */
    interface Listener {
        /**
         * Takes what has arrived, which lies between these indexes only during the call. It is no bytes at all if only
         * part of an encrypted record has.
         */
        void onBytes(byte[] bytes, int from, int to);

        /** Hears that the stream has become writable again. */
        void onWritable();

        /** Hears that the other end has closed the stream, or else what broke it. It is closed here too. */
        void onClosed(@Nullable Throwable cause);
    }

    /** Sets who hears this stream. Call it as soon as the stream is handed over. */
    void setListener(Listener listener);

    /** Queues an array that is never changed again, however much is queued already. Nothing leaves before {@link #flush}. */
    void write(byte[] bytes);

    void flush();

    /** Returns false from when over 64 KiB are queued until under 32 KiB are, and once the stream is closed. */
    boolean isWritable();

    /** Returns how many bytes have to leave before the stream is writable again, or the largest long if it is closed. */
    long bytesBeforeWritable();

    /** Stops or resumes reading. What is not read waits in the system's buffers, and then in the sender's. */
    void setReading(boolean reading);

    /** Closes the stream. What is still queued, because the system's buffers were full, is lost. */
    void close();

    InetSocketAddress localAddress();

    InetSocketAddress remoteAddress();

    /** Returns what identifies the encryption of a stream that has been read from, the same at both ends; or no bytes. */
    default byte[] binding() {
        return new byte[0];
    }
}
