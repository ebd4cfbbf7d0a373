package dev.replicheck.libraries.grpc;

import io.grpc.Grpc;
import io.grpc.InsecureServerCredentials;
import io.grpc.Server;
import io.grpc.ServerServiceDefinition;
import io.grpc.stub.ServerCalls;
import java.io.IOException;

final class QuoteServer {
    private QuoteServer() {}

    public static void main(String[] args) throws IOException, InterruptedException {
        ServerServiceDefinition quotes = ServerServiceDefinition.builder(Quotes.NAME)
                .addMethod(Quotes.GET, ServerCalls.asyncUnaryCall((item, answer) -> {
                    answer.onNext("the price of " + item);
                    answer.onCompleted();
                }))
                .build();
        Server server = Grpc.newServerBuilderForPort(Integer.parseInt(args[0]), InsecureServerCredentials.create())
                .addService(quotes)
                .build()
                .start();
        System.out.println("listening");
        server.awaitTermination();
    }
}
