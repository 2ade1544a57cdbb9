optim_library(optim_base SOURCES *.c USES PkgConfig::GLIB PkgConfig::CJSON PkgConfig::YAML
              ${CSV_LIBRARY} m)
