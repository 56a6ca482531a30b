crosslane_add_backend(check backend.cpp interpreter.cpp)
