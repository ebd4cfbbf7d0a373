package dev.replicheck.libraries.grpc;

import static java.util.concurrent.TimeUnit.MILLISECONDS;
import static java.util.concurrent.TimeUnit.NANOSECONDS;
import static java.util.concurrent.TimeUnit.SECONDS;

import io.grpc.CallOptions;
import io.grpc.Deadline;
import io.grpc.Grpc;
import io.grpc.InsecureChannelCredentials;
import io.grpc.ManagedChannel;
import io.grpc.StatusRuntimeException;
import io.grpc.stub.ClientCalls;
import java.util.List;
import java.util.Map;

/** Asks for ten quotes with blocking calls, each with retries and a deadline, and throws if one outlasts its deadline. */
final class QuoteClient {
    private static final Map<String, ?> RETRIES = Map.of(
            "maxAttempts",
            5.0,
            "initialBackoff",
            "0.1s",
            "maxBackoff",
            "1s",
            "backoffMultiplier",
            2.0,
            "retryableStatusCodes",
            List.of("UNAVAILABLE"));

    private QuoteClient() {}

    public static void main(String[] args) throws InterruptedException {
        Map<String, ?> method = Map.of("name", List.of(Map.of("service", Quotes.NAME)), "retryPolicy", RETRIES);
        ManagedChannel channel = Grpc.newChannelBuilder(args[0], InsecureChannelCredentials.create())
                .defaultServiceConfig(Map.of("methodConfig", List.of(method)))
                .enableRetry()
                .build();
        for (int item = 1; item <= 10; item++) {
            ask(channel, "item " + item);
            Thread.sleep(300);
        }
        channel.shutdownNow().awaitTermination(5, SECONDS);
    }

    private static void ask(ManagedChannel channel, String item) {
        Deadline deadline = Deadline.after(500, MILLISECONDS);
        System.out.println("asks for " + item);
        try {
            // What a generated blocking stub calls.
            String quote = ClientCalls.blockingUnaryCall(
                    channel, Quotes.GET, CallOptions.DEFAULT.withDeadline(deadline), item);
            System.out.println("got " + quote);
        } catch (StatusRuntimeException e) {
            System.out.println("gave up: " + e.getStatus().getCode());
        }
        long lateMillis = NANOSECONDS.toMillis(-deadline.timeRemaining(NANOSECONDS));
        // Like a real machine, the simulation may hold a thread up for some milliseconds.
        if (lateMillis > 100) {
            throw new AssertionError("The call for " + item + " ended " + lateMillis + " ms after its deadline");
        }
    }
}
