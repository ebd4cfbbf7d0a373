package dev.replicheck.libraries.vertx;

import io.vertx.core.Future;
import io.vertx.core.Vertx;
import io.vertx.core.http.HttpClient;
import io.vertx.core.http.HttpClientOptions;
import io.vertx.core.http.HttpClientResponse;
import io.vertx.core.http.HttpMethod;
import io.vertx.core.http.HttpVersion;
import java.util.ArrayList;
import java.util.List;

/** Places ten orders over HTTP/2, and exits once each has been answered or has failed. */
final class OrderClient {
    private OrderClient() {}

    public static void main(String[] args) throws InterruptedException {
        Vertx vertx = Vertx.vertx();
        HttpClient client = vertx.createHttpClient(new HttpClientOptions()
                .setDefaultHost(args[0])
                .setDefaultPort(Integer.parseInt(args[1]))
                .setProtocolVersion(HttpVersion.HTTP_2)
                .setHttp2ClearTextUpgrade(false));
        List<Future<?>> orders = new ArrayList<>();
        for (int order = 1; order <= 10; order++) {
            String path = "/orders/" + order;
            orders.add(client.request(HttpMethod.PUT, path)
                    .compose(request -> request.send().compose(HttpClientResponse::body))
                    .onSuccess(body -> System.out.println("confirmed " + body))
                    .onFailure(cause -> System.out.println("lost " + path + ": " + cause))
                    .otherwiseEmpty());
            Thread.sleep(200);
        }
        Future.all(orders).await();
        vertx.close().await();
    }
}
