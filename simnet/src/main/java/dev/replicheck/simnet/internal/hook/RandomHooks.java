package dev.replicheck.simnet.internal.hook;

import static dev.replicheck.simnet.internal.agent.Hook.At.BEFORE;
import static dev.replicheck.simnet.internal.agent.Hook.At.CALL;
import static dev.replicheck.simnet.internal.agent.Hook.At.OUTSIDE;
import static dev.replicheck.simnet.internal.agent.Hook.At.READ;
import static dev.replicheck.simnet.internal.agent.Hook.At.STATIC;

import dev.replicheck.simnet.internal.OutsideSimulation;
import dev.replicheck.simnet.internal.agent.Hook;
import dev.replicheck.simnet.internal.agent.JdkAccess;
import dev.replicheck.simnet.internal.program.ProgramThread;
import dev.replicheck.simnet.internal.program.SimProcess;
import java.lang.invoke.VarHandle;
import java.security.SecureRandom;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import java.util.concurrent.atomic.AtomicLong;
import org.jspecify.annotations.Nullable;

/** Whatever would be seeded by the machine is seeded by the run. */
@OutsideSimulation("it replaces these sources")
public final class RandomHooks {
    private static final Class<?> SHA1PRNG = JdkAccess.type("sun.security.provider.SecureRandom");
    private static final VarHandle SHA1PRNG_STATE = JdkAccess.field(SHA1PRNG, "state", byte[].class);

    private RandomHooks() {}

    @Hook("java.util.Random#seedUniquifier")
    public static long nextSeed() {
        return ProgramThread.calling().random().nextLong();
    }

    @Hook("java.lang.Math#random")
    @Hook("java.lang.StrictMath#random")
    public static double nextDouble() {
        return ProgramThread.calling().random().nextDouble();
    }

    @Hook("java.util.Collections#shuffle")
    public static void shuffle(List<?> list) {
        Collections.shuffle(list, new Random(nextSeed()));
    }

    @Hook(value = "java.util.SplittableRandom#defaultGen", at = READ)
    @Hook(
            value = "jdk.*#defaultGen",
            at = READ,
            within = {"jdk.random.", "jdk.internal.random."})
    @Hook(
            value = "jdk.*#DEFAULT_GEN",
            at = READ,
            within = {"jdk.random.", "jdk.internal.random."})
    public static AtomicLong seeds(AtomicLong real) {
        return new AtomicLong(nextSeed());
    }

    @Hook(value = "java.lang.System#identityHashCode", at = CALL, anyThread = true, when = "isInAProgram")
    public static int identityHashCode(Object object) {
        return ProgramThread.calling().identityHashOf(object);
    }

    public static boolean isInAProgram(@Nullable Object object) {
        return object != null && ProgramThread.of(Thread.currentThread()) != null;
    }

    /** A program's thread is seeded when it starts. */
    @Hook("java.util.concurrent.ThreadLocalRandom#localInit")
    public static void keepSeed() {}

    /** Only the order of iteration depends on these two. */
    @Hook(value = "java.util.ImmutableCollections#SALT32L", at = READ)
    public static long salt(long real) {
        return SimProcess.current().key() >>> 32;
    }

    @Hook(value = "java.util.ImmutableCollections#REVERSE", at = READ)
    public static boolean reverse(boolean real) {
        return (SimProcess.current().key() & 1) == 0;
    }

    @Hook(value = "java.security.SecureRandom#nextBytes", when = "seedsItself", ignoresRest = true)
    public static void nextBytes(SecureRandom source, byte[] bytes) {
        ProgramThread.calling().random().nextBytes(bytes);
    }

    /** SHA1PRNG promises the same bytes for the same seed. */
    public static boolean seedsItself(SecureRandom source) {
        return !"SHA1PRNG".equals(source.getAlgorithm());
    }

    @Hook("java.security.SecureRandom#generateSeed")
    public static byte[] generateSeed(SecureRandom source, int length) {
        if (length < 0) {
            throw new IllegalArgumentException("numBytes cannot be negative");
        }
        return seedOf(length);
    }

    @Hook(value = "sun.security.provider.SecureRandom#engineNextBytes", at = BEFORE)
    public static void seedIfUnseeded(Object generator, byte[] bytes) {
        if (SHA1PRNG_STATE.get(generator) == null) {
            SHA1PRNG_STATE.set(generator, seedOf(20));
        }
    }

    /** A {@code UID} holds a random number, which each process draws anew, the time of its first, and a count. */
    @Hook(value = "java.rmi.server.UID#lastTime", at = STATIC)
    public static Object timeOfTheFirstId(Object real) {
        return ClockHooks.currentTimeMillis();
    }

    @Hook(value = "java.rmi.server.UID#lastCount", at = STATIC)
    public static Object firstCount(Object real) {
        return Short.MIN_VALUE;
    }

    @Hook(value = "java.rmi.dgc.VMID#randomBytes", at = STATIC)
    public static Object addressOfTheJvm(Object real) {
        return seedOf(Long.BYTES);
    }

    /** These draw numbers only when a cache of the whole JVM is cold, and the numbers show in no result. */
    @Hook(value = "sun.security.rsa.RSACore#getBlindingRandomPair", at = OUTSIDE)
    @Hook(value = "sun.security.jca.ProviderConfig#getProvider", at = OUTSIDE)
    @Hook(value = "javax.crypto.JceSecurity#getVerificationResult", at = OUTSIDE)
    public static void onceForTheJvm() {}

    private static byte[] seedOf(int length) {
        byte[] seed = new byte[length];
        ProgramThread.calling().random().nextBytes(seed);
        return seed;
    }
}
