class Logging extends Show {
  public static void main(String[] args) {
    java.util.logging.Logger log = java.util.logging.Logger.getLogger(Logging.class.getName());
    log.setUseParentHandlers(false);
    log.addHandler(new java.util.logging.Handler() {
      public void publish(java.util.logging.LogRecord record) {
        show(record.getLevel(), record.getMessage());
      }
      public void flush() {}
      public void close() {}
    });
    log.info("started");
    log.fine("not shown");
    log.warning(() -> "lazy");
    show(log.getName(), log.isLoggable(java.util.logging.Level.CONFIG));
  }
}
