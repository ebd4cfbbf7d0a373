package dev.replicheck.simnet.internal.agent;

import static org.objectweb.asm.Opcodes.*;

import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.MethodType;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.util.Map;
import java.util.TreeMap;
import org.objectweb.asm.ClassReader;
import org.objectweb.asm.ClassWriter;
import org.objectweb.asm.Label;
import org.objectweb.asm.Type;
import org.objectweb.asm.commons.ClassRemapper;
import org.objectweb.asm.commons.GeneratorAdapter;
import org.objectweb.asm.commons.SimpleRemapper;
import org.objectweb.asm.tree.ClassNode;
import org.objectweb.asm.tree.MethodNode;

/**
 * Makes the three classes by which the JDK reaches the hooks: copies of {@link Bridge} and {@link Probes} in {@code
 * java.lang}, each with methods for every hook, and a class on our side that implements the latter. They are plain
 * calls, which need no linking at run time and which the JIT inlines. Each method here shows what it generates.
 */
final class BridgeMaker {
    private static final String PROBES = Code.BRIDGE + "Probes";
    private static final String UNSAFE = "jdk/internal/misc/Unsafe";
    private static final String HANDLE = "java/lang/invoke/MethodHandle";

    private final Hooks hooks;
    private final ClassNode bridge = copyOf(Bridge.class);
    private final ClassNode probes = copyOf(Probes.class);
    private final ClassNode implementation = new ClassNode();

    BridgeMaker(Hooks hooks, Class<?> base) {
        this.hooks = hooks;
        String name = Type.getInternalName(BridgeMaker.class) + "$Hooked";
        String parent = Type.getInternalName(base);
        implementation.visit(V17, ACC_PUBLIC | ACC_FINAL, name, null, parent, new String[] {PROBES});
        GeneratorAdapter constructor = method(implementation, 0, "<init>", "()V");
        constructor.loadThis();
        constructor.visitMethodInsn(INVOKESPECIAL, parent, "<init>", "()V", false);
        constructor.returnValue();
    }

    /** Defines the classes, and returns an instance of the bridge. */
    Object define() throws ReflectiveOperationException {
        readThreadIdsFromTheField();
        probes.methods.stream().filter(probe -> probe.desc.endsWith(")V")).forEach(this::addProbe);
        hooks.all.stream().filter(hook -> hook.at != Hook.At.OUTSIDE).forEach(this::addHook);
        hooks.redirects.forEach(this::addRedirect);
        MethodHandles.Lookup javaLang = JdkAccess.lookup().in(Object.class);
        Class<?> probesCopy = javaLang.defineClass(Code.bytesOf(probes, ClassWriter.COMPUTE_FRAMES));
        Class<?> bridgeCopy = javaLang.defineClass(Code.bytesOf(bridge, ClassWriter.COMPUTE_FRAMES));
        for (Hooks.Redirect redirect : hooks.redirects) {
            if (!isPublic(redirect.target())) {
                MethodHandle original = JdkAccess.lookup().unreflect(redirect.target());
                JdkAccess.call(
                        JdkAccess.lookup().findStaticSetter(bridgeCopy, redirect.name(), MethodHandle.class),
                        original.asType(MethodType.fromMethodDescriptorString(handleDescriptor(redirect), null)));
            }
        }
        Class<?> hooked = MethodHandles.lookup().defineClass(Code.bytesOf(implementation, ClassWriter.COMPUTE_FRAMES));
        MethodHandle connect = JdkAccess.staticMethod(bridgeCopy, "connect", Object.class, probesCopy);
        return JdkAccess.call(connect, hooked.getConstructor().newInstance());
    }

    /** {@code return Unsafe.getUnsafe().getLong(thread, offsetOfTid)} */
    private void readThreadIdsFromTheField() {
        MethodHandle offsetOf = JdkAccess.unsafe("objectFieldOffset", long.class, Class.class, String.class);
        bridge.methods.removeIf(method -> method.name.equals("idOf"));
        GeneratorAdapter code = method(bridge, ACC_STATIC, "idOf", "(Ljava/lang/Thread;)J");
        code.visitMethodInsn(INVOKESTATIC, UNSAFE, "getUnsafe", "()L" + UNSAFE + ";", false);
        code.loadArgs();
        code.visitLdcInsn(JdkAccess.call(offsetOf, Thread.class, "tid"));
        code.visitMethodInsn(INVOKEVIRTUAL, UNSAFE, "getLong", "(Ljava/lang/Object;J)J", false);
        code.returnValue();
    }

    /** {@code if ((current = attachedTo(currentThread())) != null) probes().probe(current, arguments)} */
    private void addProbe(MethodNode probe) {
        GeneratorAdapter code = method(bridge, ACC_STATIC, probe.name, probe.desc.replace("(" + Code.OBJECT, "("));
        Label done = new Label();
        code.visitMethodInsn(INVOKESTATIC, "java/lang/Thread", "currentThread", "()Ljava/lang/Thread;", false);
        Code.probe("attachedTo", "(Ljava/lang/Thread;)" + Code.OBJECT).accept(code);
        code.dup();
        code.ifNull(done);
        Code.probe("probes", "()L" + PROBES + ";").accept(code);
        code.swap();
        code.loadArgs();
        code.visitMethodInsn(INVOKEINTERFACE, PROBES, probe.name, probe.desc, true);
        code.returnValue();
        code.mark(done);
        code.returnValue();
    }

    /** {@code return applies(arguments) ? hook(arguments) : firstArgument} */
    private void addHook(HookMethod hook) {
        addTest(hook);
        GeneratorAdapter code = method(bridge, ACC_STATIC, hook.name, hook.descriptor);
        // In the other two places the caller makes the test, since it has a body to fall back on.
        if (hook.at != Hook.At.INSTEAD && hook.at != Hook.At.CALL) {
            Label applies = new Label();
            code.loadArgs();
            Code.probe(hook.testName(), hook.testDescriptor()).accept(code);
            code.ifZCmp(GeneratorAdapter.NE, applies);
            if (hook.result.getSort() != Type.VOID) {
                code.loadArg(0);
            }
            code.returnValue();
            code.mark(applies);
        }
        callThroughProbes(code, hook.name, hook.descriptor, hook.method);
        code.returnValue();
    }

    /** {@code return hooksAreOn() && guard(arguments)} */
    private void addTest(HookMethod hook) {
        GeneratorAdapter code = method(bridge, ACC_STATIC, hook.testName(), hook.testDescriptor());
        if (!hook.anyThread) {
            Label on = new Label();
            Code.probe("hooksAreOn", "()Z").accept(code);
            code.ifZCmp(GeneratorAdapter.NE, on);
            code.push(false);
            code.returnValue();
            code.mark(on);
        }
        if (hook.at == Hook.At.STATIC) {
            code.push(hook.label);
            Code.probe("lacksStatic", "(Ljava/lang/String;)Z").accept(code);
        } else if (hook.guard != null) {
            callThroughProbes(code, hook.testName(), hook.testDescriptor(), hook.guard);
        } else {
            code.push(true);
        }
        code.returnValue();
    }

    /** {@code if (applies(arguments)) return hook(arguments)} for each hook, and then {@code return target(arguments)} */
    private void addRedirect(Hooks.Redirect redirect) {
        GeneratorAdapter code = method(bridge, ACC_STATIC, redirect.name(), redirect.descriptor());
        for (HookMethod hook : redirect.hooks()) {
            Label next = new Label();
            code.loadArgs(0, hook.parameters.length);
            Code.probe(hook.testName(), hook.testDescriptor()).accept(code);
            code.ifZCmp(GeneratorAdapter.EQ, next);
            code.loadArgs(0, hook.parameters.length);
            Code.probe(hook.name, hook.descriptor).accept(code);
            Code.cast(hook.result, code.getReturnType()).accept(code);
            code.returnValue();
            code.mark(next);
        }
        Method target = redirect.target();
        if (isPublic(target)) {
            boolean inInterface = target.getDeclaringClass().isInterface();
            int opcode = redirect.isStatic() ? INVOKESTATIC : inInterface ? INVOKEINTERFACE : INVOKEVIRTUAL;
            String owner = Type.getInternalName(target.getDeclaringClass());
            code.loadArgs();
            code.visitMethodInsn(opcode, owner, target.getName(), redirect.targetDescriptor(), inInterface);
        } else {
            bridge.visitField(ACC_PRIVATE | ACC_STATIC, redirect.name(), "L" + HANDLE + ";", null, null);
            code.visitFieldInsn(GETSTATIC, Code.BRIDGE, redirect.name(), "L" + HANDLE + ";");
            code.loadArgs();
            code.visitMethodInsn(INVOKEVIRTUAL, HANDLE, "invokeExact", handleDescriptor(redirect), false);
        }
        code.returnValue();
    }

    /** The receiver is passed as an {@code Object}, since the bridge may have no access to its class. */
    private static String handleDescriptor(Hooks.Redirect redirect) {
        return redirect.isStatic()
                ? redirect.descriptor()
                : "(" + Code.OBJECT + redirect.targetDescriptor().substring(1);
    }

    /** {@code probes().name(arguments)}, a new method that hands one of ours as many of them as that takes. */
    private void callThroughProbes(GeneratorAdapter caller, String name, String descriptor, Method ours) {
        Code.probe("probes", "()L" + PROBES + ";").accept(caller);
        caller.loadArgs();
        caller.visitMethodInsn(INVOKEINTERFACE, PROBES, name, descriptor, true);
        method(probes, ACC_ABSTRACT, name, descriptor);
        GeneratorAdapter code = method(implementation, 0, name, descriptor);
        code.loadArgs(0, ours.getParameterCount());
        code.invokeStatic(Type.getType(ours.getDeclaringClass()), org.objectweb.asm.commons.Method.getMethod(ours));
        code.returnValue();
    }

    private static GeneratorAdapter method(ClassNode owner, int access, String name, String descriptor) {
        return new GeneratorAdapter(
                owner.visitMethod(ACC_PUBLIC | access, name, descriptor, null, null), access, name, descriptor);
    }

    private static boolean isPublic(Method method) {
        return Modifier.isPublic(
                method.getModifiers() & method.getDeclaringClass().getModifiers());
    }

    private static ClassNode copyOf(Class<?> template) {
        Map<String, String> names = new TreeMap<>();
        names.put(Type.getInternalName(Bridge.class), Code.BRIDGE);
        names.put(Type.getInternalName(Probes.class), PROBES);
        ClassNode copy = new ClassNode();
        new ClassReader(Code.fileOf(template)).accept(new ClassRemapper(copy, new SimpleRemapper(ASM9, names)), 0);
        return copy;
    }
}
