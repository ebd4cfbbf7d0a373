package dev.replicheck.simnet.conformance.jdk;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.catchThrowable;

import dev.replicheck.simnet.internal.OutsideSimulation;
import java.lang.reflect.InvocationTargetException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.FutureTask;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.params.Parameter;
import org.junit.jupiter.params.ParameterizedClass;
import org.junit.jupiter.params.provider.ValueSource;

/** Runs each case of a subclass as a simulated program and on real loopback. The model is of Linux's sockets. */
@ParameterizedClass(name = "{0}")
@ValueSource(strings = {"simulated", "loopback"})
@ExtendWith(AsProgram.class)
@OutsideSimulation("the cases start threads and sleep, for real or as a program")
public abstract class JdkConformance {
    /** More than any loopback socket holds once its buffers are set small. */
    static final int FLOOD = 1 << 20;

    final InetAddress loopback = InetAddress.getLoopbackAddress();
    final InetSocketAddress anyPort = new InetSocketAddress(loopback, 0);

    @Parameter
    String kind;

    private final List<AutoCloseable> opened = new ArrayList<>();

    /** The program: runs one case of one class. */
    public static void main(String[] names) throws Throwable {
        JdkConformance test = Class.forName(names[0])
                .asSubclass(JdkConformance.class)
                .getDeclaredConstructor()
                .newInstance();
        try {
            test.getClass().getDeclaredMethod(names[1]).invoke(test);
        } catch (InvocationTargetException e) {
            throw e.getCause();
        }
        test.closeAll();
        System.exit(0);
    }

    @AfterEach
    void closeAll() throws Exception {
        for (AutoCloseable resource : opened) {
            resource.close();
        }
    }

    <C extends AutoCloseable> C own(C resource) {
        opened.add(resource);
        return resource;
    }

    /** Lets packets arrive and other threads block. */
    static void idle() throws InterruptedException {
        Thread.sleep(20);
    }

    static ByteBuffer bytes(String text) {
        return ByteBuffer.wrap(text.getBytes(UTF_8));
    }

    static String text(ByteBuffer filled) {
        return UTF_8.decode(filled.flip()).toString();
    }

    /** A call on a thread of its own, which has had time to block. */
    static final class Background<T> {
        final Thread thread;
        final FutureTask<T> task;

        Background(Callable<T> call) throws InterruptedException {
            task = new FutureTask<>(call);
            thread = new Thread(task);
            thread.setDaemon(true);
            thread.start();
            idle();
        }

        T result() throws Exception {
            return task.get(20, TimeUnit.SECONDS);
        }

        Throwable failure() {
            return catchThrowable(this::result).getCause();
        }
    }
}
