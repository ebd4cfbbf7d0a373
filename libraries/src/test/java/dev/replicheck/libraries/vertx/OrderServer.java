package dev.replicheck.libraries.vertx;

import io.vertx.core.Vertx;
import io.vertx.core.http.HttpServer;
import java.util.Random;
import java.util.concurrent.TimeUnit;

/** Takes up to 100 ms over each order. When it is told to stop, it lets the orders in hand finish. */
final class OrderServer {
    private OrderServer() {}

    public static void main(String[] args) {
        Vertx vertx = Vertx.vertx();
        Random random = new Random();
        HttpServer server = vertx.createHttpServer().requestHandler(request -> {
            System.out.println("took " + request.path());
            vertx.setTimer(1 + random.nextInt(100), timer -> request.response().end(request.path()));
        });
        Runtime.getRuntime().addShutdownHook(new Thread(() -> {
            server.shutdown(30, TimeUnit.SECONDS).await();
            vertx.close().await();
        }));
        server.listen(Integer.parseInt(args[0])).await();
        System.out.println("listening");
    }
}
