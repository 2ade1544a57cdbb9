optim_library(optim_base SOURCES *.c USES PkgConfig::GLIB PkgConfig::CJSON PkgConfig::YAML m)
