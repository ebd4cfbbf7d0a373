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
import org.objectweb.asm.ClassVisitor;
import org.objectweb.asm.ClassWriter;
import org.objectweb.asm.Label;
import org.objectweb.asm.MethodVisitor;
import org.objectweb.asm.Type;
import org.objectweb.asm.commons.ClassRemapper;
import org.objectweb.asm.commons.SimpleRemapper;
import org.objectweb.asm.tree.ClassNode;

/**
 * Makes the three classes by which the JDK reaches the hooks: copies of {@link Bridge} and {@link Probes} in {@code
 * java.lang}, each with methods for every hook, and a class on our side that implements the latter. They are plain
 * calls, which need no linking at run time and which the JIT inlines.
 */
final class BridgeMaker {
    private static final String PROBES = Code.BRIDGE + "Probes";
    private static final String UNSAFE = "jdk/internal/misc/Unsafe";
    private static final String HANDLE = "java/lang/invoke/MethodHandle";

    private final Hooks hooks;
    private final ClassNode bridge = copyOf(Bridge.class);
    private final ClassNode probes = copyOf(Probes.class);
    private final ClassNode implementation = new ClassNode();

    BridgeMaker(Hooks hooks, Class<? extends Probes> base) {
        this.hooks = hooks;
        String name = Type.getInternalName(BridgeMaker.class) + "$Hooked";
        String parent = Type.getInternalName(base);
        implementation.visit(V17, ACC_PUBLIC | ACC_FINAL, name, null, parent, new String[] {PROBES});
        MethodVisitor constructor = implementation.visitMethod(ACC_PUBLIC, "<init>", "()V", null, null);
        constructor.visitVarInsn(ALOAD, 0);
        constructor.visitMethodInsn(INVOKESPECIAL, parent, "<init>", "()V", false);
        constructor.visitInsn(RETURN);
    }

    /** Defines the classes, and returns an instance of the bridge. */
    Object define() throws ReflectiveOperationException {
        readThreadIdsFromTheField();
        hooks.all.stream().filter(hook -> hook.at != Hook.At.OUTSIDE).forEach(this::add);
        hooks.redirects.forEach(this::add);
        MethodHandles.Lookup javaLang = JdkAccess.lookupIn(Object.class);
        Class<?> probesCopy = javaLang.defineClass(bytesOf(probes));
        Class<?> bridgeCopy = javaLang.defineClass(bytesOf(bridge));
        for (Hooks.Redirect redirect : hooks.redirects) {
            if (!isPublic(redirect.target())) {
                MethodHandle original = JdkAccess.lookup().unreflect(redirect.target());
                JdkAccess.call(
                        JdkAccess.lookup().findStaticSetter(bridgeCopy, redirect.name(), MethodHandle.class),
                        original.asType(MethodType.fromMethodDescriptorString(handleDescriptor(redirect), null)));
            }
        }
        Class<?> hooked = MethodHandles.lookup().defineClass(bytesOf(implementation));
        MethodHandle connect = JdkAccess.staticMethod(bridgeCopy, "connect", Object.class, probesCopy);
        return JdkAccess.call(connect, hooked.getConstructor().newInstance());
    }

    private void readThreadIdsFromTheField() {
        MethodHandle offsetOf = JdkAccess.unsafe("objectFieldOffset", long.class, Class.class, String.class);
        bridge.methods.removeIf(method -> method.name.equals("idOf"));
        MethodVisitor code = bridge.visitMethod(ACC_PRIVATE | ACC_STATIC, "idOf", "(Ljava/lang/Thread;)J", null, null);
        code.visitMethodInsn(INVOKESTATIC, UNSAFE, "getUnsafe", "()L" + UNSAFE + ";", false);
        code.visitVarInsn(ALOAD, 0);
        code.visitLdcInsn(JdkAccess.call(offsetOf, Thread.class, "tid"));
        code.visitMethodInsn(INVOKEVIRTUAL, UNSAFE, "getLong", "(Ljava/lang/Object;J)J", false);
        code.visitInsn(LRETURN);
    }

    private void add(HookMethod hook) {
        forward(hook, hook.name, hook.method.getName(), hook.descriptor);
        addTest(hook);
        MethodVisitor code = staticMethod(hook.name, hook.descriptor);
        // In the other two places the caller makes the test, since it has a body to fall back on.
        if (hook.at != Hook.At.INSTEAD && hook.at != Hook.At.CALL) {
            Label applies = new Label();
            load(code, hook.parameters, 0);
            code.visitMethodInsn(INVOKESTATIC, Code.BRIDGE, hook.testName(), hook.testDescriptor(), false);
            code.visitJumpInsn(IFNE, applies);
            if (hook.result.getSort() != Type.VOID) {
                code.visitVarInsn(hook.result.getOpcode(ILOAD), 0);
            }
            code.visitInsn(hook.result.getOpcode(IRETURN));
            code.visitLabel(applies);
        }
        returnFromProbes(code, hook.name, hook.descriptor);
    }

    private void addTest(HookMethod hook) {
        MethodVisitor code = staticMethod(hook.testName(), hook.testDescriptor());
        if (!hook.anyThread) {
            Label on = new Label();
            code.visitMethodInsn(INVOKESTATIC, Code.BRIDGE, "hooksAreOn", "()Z", false);
            code.visitJumpInsn(IFNE, on);
            code.visitInsn(ICONST_0);
            code.visitInsn(IRETURN);
            code.visitLabel(on);
        }
        if (hook.guard.isEmpty()) {
            code.visitInsn(ICONST_1);
            code.visitInsn(IRETURN);
        } else {
            forward(hook, hook.testName(), hook.guard, hook.testDescriptor());
            returnFromProbes(code, hook.testName(), hook.testDescriptor());
        }
    }

    private void add(Hooks.Redirect redirect) {
        MethodVisitor code = staticMethod(redirect.name(), redirect.descriptor());
        Type[] arguments = Type.getArgumentTypes(redirect.descriptor());
        Type result = Type.getReturnType(redirect.descriptor());
        for (HookMethod hook : redirect.hooks()) {
            Type[] passed = hook.parameters.length == 0 ? hook.parameters : arguments;
            Label next = new Label();
            load(code, passed, 0);
            code.visitMethodInsn(INVOKESTATIC, Code.BRIDGE, hook.testName(), hook.testDescriptor(), false);
            code.visitJumpInsn(IFEQ, next);
            load(code, passed, 0);
            code.visitMethodInsn(INVOKESTATIC, Code.BRIDGE, hook.name, hook.descriptor, false);
            if (Code.isReference(result) && !result.equals(hook.result)) {
                code.visitTypeInsn(CHECKCAST, result.getInternalName());
            }
            code.visitInsn(result.getOpcode(IRETURN));
            code.visitLabel(next);
        }
        Method target = redirect.target();
        if (isPublic(target)) {
            boolean inInterface = target.getDeclaringClass().isInterface();
            int opcode = redirect.isStatic() ? INVOKESTATIC : inInterface ? INVOKEINTERFACE : INVOKEVIRTUAL;
            String owner = Type.getInternalName(target.getDeclaringClass());
            load(code, arguments, 0);
            code.visitMethodInsn(opcode, owner, target.getName(), redirect.targetDescriptor(), inInterface);
        } else {
            bridge.visitField(ACC_PRIVATE | ACC_STATIC, redirect.name(), "L" + HANDLE + ";", null, null);
            code.visitFieldInsn(GETSTATIC, Code.BRIDGE, redirect.name(), "L" + HANDLE + ";");
            load(code, arguments, 0);
            code.visitMethodInsn(INVOKEVIRTUAL, HANDLE, "invokeExact", handleDescriptor(redirect), false);
        }
        code.visitInsn(result.getOpcode(IRETURN));
    }

    /** The receiver is passed as an {@code Object}, since the bridge may have no access to its class. */
    private static String handleDescriptor(Hooks.Redirect redirect) {
        return redirect.isStatic()
                ? redirect.descriptor()
                : "(" + Code.OBJECT + redirect.targetDescriptor().substring(1);
    }

    /** Declares a method in the probes, and implements it by a static method of the hook's class. */
    private void forward(HookMethod hook, String name, String staticName, String descriptor) {
        probes.visitMethod(ACC_PUBLIC | ACC_ABSTRACT, name, descriptor, null, null);
        MethodVisitor code = implementation.visitMethod(ACC_PUBLIC, name, descriptor, null, null);
        load(code, hook.parameters, 1);
        String owner = Type.getInternalName(hook.method.getDeclaringClass());
        code.visitMethodInsn(INVOKESTATIC, owner, staticName, descriptor, false);
        code.visitInsn(Type.getReturnType(descriptor).getOpcode(IRETURN));
    }

    private MethodVisitor staticMethod(String name, String descriptor) {
        return bridge.visitMethod(ACC_PUBLIC | ACC_STATIC, name, descriptor, null, null);
    }

    private static void returnFromProbes(MethodVisitor code, String name, String descriptor) {
        code.visitMethodInsn(INVOKESTATIC, Code.BRIDGE, "probes", "()L" + PROBES + ";", false);
        load(code, Type.getArgumentTypes(descriptor), 0);
        code.visitMethodInsn(INVOKEINTERFACE, PROBES, name, descriptor, true);
        code.visitInsn(Type.getReturnType(descriptor).getOpcode(IRETURN));
    }

    private static void load(MethodVisitor code, Type[] types, int firstSlot) {
        int slot = firstSlot;
        for (Type type : types) {
            code.visitVarInsn(type.getOpcode(ILOAD), slot);
            slot += type.getSize();
        }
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
        ClassVisitor renaming = new ClassRemapper(copy, new SimpleRemapper(ASM9, names));
        new ClassReader(ClassFiles.bytesOf(template)).accept(renaming, 0);
        return copy;
    }

    private static byte[] bytesOf(ClassNode node) {
        ClassWriter writer = new ClassWriter(ClassWriter.COMPUTE_FRAMES);
        node.accept(writer);
        return writer.toByteArray();
    }
}
