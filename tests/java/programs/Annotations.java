import java.io.*;
import java.lang.annotation.*;
import java.lang.reflect.*;
import java.util.concurrent.*;

class Annotations extends Show {
  @Retention(RetentionPolicy.RUNTIME)
  @interface Check {
    String value() default "none";
    int[] limits() default {};
    TimeUnit unit() default TimeUnit.DAYS;
    long timeout() default 1L << 40;
  }
  @Check("class")
  interface Service {
    @Check(limits = {1, 2}, unit = TimeUnit.SECONDS) int size(@Check("parameter") String name, long factor);
    default String name() {
      return "default";
    }
    void close() throws IOException;
  }
  @Check("field") static int count;

  public static void main(String[] args) throws Exception {
    Method size = Service.class.getMethod("size", String.class, long.class);
    Check check = size.getAnnotation(Check.class);
    show(check.value(), check.limits(), check.unit(), check.timeout(), check.annotationType());
    show(Service.class.getAnnotation(Check.class).value(), Annotations.class.isAnnotationPresent(Check.class));
    show(Annotations.class.getDeclaredField("count").getAnnotation(Check.class).value(),
        size.getParameterAnnotations()[0].length);
    InvocationHandler handler = (self, method, values) -> {
      show(method.getName(), values);
      if (method.getName().equals("close"))
        throw new IOException("closed");
      return method.getReturnType() == int.class ? (Object) 3 : "proxy";
    };
    Service service =
        (Service) Proxy.newProxyInstance(Service.class.getClassLoader(), new Class<?>[] {Service.class}, handler);
    show(service.size("a", 2), service.name(), service.toString(), Proxy.isProxyClass(service.getClass()));
    fails(service::close);
  }
}
