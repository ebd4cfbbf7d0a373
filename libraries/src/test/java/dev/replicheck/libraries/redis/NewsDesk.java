package dev.replicheck.libraries.redis;

import io.lettuce.core.RedisClient;
import io.lettuce.core.RedisException;
import io.lettuce.core.api.sync.RedisCommands;
import io.lettuce.core.pubsub.RedisPubSubAdapter;
import io.lettuce.core.pubsub.StatefulRedisPubSubConnection;

/** Subscribes to a sharded channel on one connection, and publishes to it twice a second on another. */
final class NewsDesk {
    private NewsDesk() {}

    public static void main(String[] args) throws InterruptedException {
        RedisClient client = RedisClient.create(args[0]);
        StatefulRedisPubSubConnection<String, String> subscriber = client.connectPubSub();
        subscriber.addListener(new RedisPubSubAdapter<>() {
            @Override
            public void smessage(String channel, String message) {
                System.out.println("heard " + message);
            }
        });
        subscriber.sync().ssubscribe("news");

        RedisCommands<String, String> publisher = client.connect().sync();
        for (int story = 1; ; story++) {
            try {
                System.out.println("story " + story + " went to " + publisher.spublish("news", "story " + story));
            } catch (RedisException e) {
                System.out.println("story " + story + " failed: " + e.getMessage());
            }
            Thread.sleep(500);
        }
    }
}
